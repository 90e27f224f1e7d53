#pragma once

#include "core/mips/sum_image.h"
#include "pipeline/formats/formats.h"
#include "pipeline/run/pyramid/pyramid_work.h"

namespace normbake {

/// The way from planes to the tiles of one target of a pyramid. Any thread may call any function.
class TileWriter {
 public:
  /// Gives the rows of a tile with its borders, counted from 0. Each has the carried planes.
  using RowAt = std::function<PlaneRow(int y)>;

  /// Throws if the output cannot hold the tiles.
  TileWriter(const Pyramid& pyramid, size_t target);

  /// That of a whole tile with voids.
  [[nodiscard]] const OutputLayout& layout() const { return layout_; }
  /// The planes from which a tile of any level is made; the mask first.
  [[nodiscard]] const Planes& carried() const { return carried_; }
  /// The least alpha of a pixel that covers any data.
  [[nodiscard]] float least_alpha() const;
  /// What `write` needs for one tile.
  [[nodiscard]] uint64_t scratch_bytes() const;

  /// A web pyramid leaves a tile without data out, and gives one without voids no alpha. A quadtree ignores `coverage`.
  void write(const TreeTile& tile, Coverage coverage, const RowAt& row_at, const PartContext& context) const;

 private:
  [[nodiscard]] BakeTraits traits_of(const TreeTile& tile) const;
  [[nodiscard]] OutputLayout layout_of(const TreeTile& tile, bool has_voids) const;
  void encode(const TreeTile& tile, bool has_voids, const RowAt& row_at, Cancel cancel, Bytes& out) const;

  const Pyramid& pyramid_;
  const TileTree& tree_;
  size_t target_;
  const JobOutput& output_;
  Path image_name_;
  const Writer& format_;
  OutputLayout layout_;
  Planes carried_;
};

}  // namespace normbake
