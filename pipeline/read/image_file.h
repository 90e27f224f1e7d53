#pragma once

#include <functional>

#include "pipeline/read/decoder.h"
#include "pipeline/read/read_settings.h"

namespace normbake {

/// An image whose header has been read. It holds no open file.
struct ImageFile {
  Path path;
  PixelLayout layout;
  Metadata metadata;
  std::function<std::unique_ptr<Decoder>()> open;
  Size block;  ///< what is decoded and cached as one: a tile, or some strips

  /// The columns and rows of the blocks that `area` touches.
  [[nodiscard]] Rect blocks_in(const Rect& area) const;
  [[nodiscard]] Rect block_area(int column, int row) const;
  [[nodiscard]] uint64_t bytes() const { return layout.size.pixels() * layout.pixel_bytes(); }
};

/// Picks the reader by the file's content; the extension counts only for formats without a signature.
[[nodiscard]] ImageFile open_image(const Path& path, const ReadSettings& settings = {});

/// The image itself and, if it is a VRT, all its sources.
[[nodiscard]] std::vector<Path> images_behind(const Path& path);

}  // namespace normbake
