#pragma once

#include <functional>

#include "pipeline/read/decoder.h"
#include "pipeline/read/read_settings.h"

namespace normbake {

inline constexpr int kMaxVrtDepth = 8;

/// A source of a VRT.
struct ImagePart {
  Path path;
  Rect area;                ///< the VRT's stored pixels that a change of the source can change
  std::vector<Path> files;  ///< the source's own `ImageFile::files`
};

/// An image whose header has been read. It holds no open file.
struct ImageFile {
  Path path;
  PixelLayout layout;
  Metadata metadata;
  std::function<std::unique_ptr<Decoder>()> open;
  Size block;               ///< what is decoded and cached as one: a tile, or some strips
  std::vector<Path> files;  ///< all that its readers opened, those of its parts too; the image itself first
  std::vector<ImagePart> parts;
  bool gdal_misses_damage = false;  ///< that normbake's reader finds, so a VRT has to check such a source

  /// Adds to `files`, unless it is there.
  void add_file(const Path& file);
  /// The columns and rows of the blocks that `area` touches.
  [[nodiscard]] Rect blocks_in(const Rect& area) const;
  [[nodiscard]] Rect block_area(int column, int row) const;
  [[nodiscard]] uint64_t bytes() const { return layout.size.pixels() * layout.pixel_bytes(); }
};

/// Picks the reader by the file's content; the extension counts only for formats without a signature.
[[nodiscard]] ImageFile open_image(const Path& path, const ReadSettings& settings = {});

[[nodiscard]] bool is_vrt(const Path& path);

/// The image itself and, if it is a VRT, all its sources.
[[nodiscard]] std::vector<Path> images_behind(const Path& path);

}  // namespace normbake
