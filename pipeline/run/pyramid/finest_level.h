#pragma once

#include "pipeline/run/pyramid/tile_writer.h"
#include "pipeline/run/reading.h"

namespace normbake {

/// Level 0 of a subtree. It is baked in strips, which are each one row of tiles, and never held whole.
/// Pixels are counted from the subtree's corner.
class FinestLevel {
 public:
  /// `writers` are by target, and outlive this.
  FinestLevel(const Pyramid& pyramid, uint32_t part, std::span<const TileWriter> writers);

  /// Around all that it bakes.
  [[nodiscard]] const Rect& bounds() const { return bounds_; }
  [[nodiscard]] MemoryNeeds needs() const;
  /// Writes the tiles, and adds all pixels to `halves`, which are by target. There may be none.
  void run(int slots, std::span<const SumImage> halves, const PartContext& context) const;

 private:
  struct Strip {
    Rect area;        ///< what is baked
    int shift_x = 0;  ///< from here to the scene's view
    int shift_y = 0;
    int first_own_row = 0;  ///< the strips' own rows do not overlap, and start on even ones
    int end_of_own_rows = 0;
    std::vector<TreeTile> tiles;
  };

  struct Pass {
    Reading reading;
    std::vector<size_t> targets;
  };

  class StripPlanes;

  void add_strips(const TileTree::Patch& patch, std::span<const TreeTile> tiles);
  /// Without its borders.
  [[nodiscard]] Rect area_of(const TreeTile& tile) const;
  [[nodiscard]] Size largest_strip() const;
  void bake(const Strip& strip, const Rect& band, const Pass& pass, std::span<StripPlanes> planes,
            std::span<const SumImage> halves, Cancel cancel) const;
  void write(const Strip& strip, const TreeTile& tile, size_t target, const StripPlanes& planes,
             const PartContext& context) const;

  const Pyramid& pyramid_;
  const TileTree& tree_;
  Rect own_tiles_;
  std::span<const TileWriter> writers_;
  std::vector<Pass> passes_;
  std::vector<Strip> strips_;
  Rect bounds_;
  int band_rows_ = 0;
};

}  // namespace normbake
