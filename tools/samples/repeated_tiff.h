#pragma once

#include <filesystem>

namespace normbake::samples {

/// A 16-bit TIFF of `tiles` by `tiles` copies of one 256-pixel tile of panels. The tile is compressed once,
/// so that billions of pixels take a moment.
void write_repeated_tiff(const std::filesystem::path& path, int tiles);

}  // namespace normbake::samples
