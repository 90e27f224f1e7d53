#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// The quick way to the usual PNG: ISA-L inflates, and both checksums are verified.
/// Null for what is left to OpenImageIO: interlacing, fewer than 8 bits, a transparent colour.
[[nodiscard]] std::unique_ptr<Decoder> open_plain_png(const Path& path);

/// From an eXIf chunk before the pixels, as TIFF numbers them.
[[nodiscard]] int png_orientation(const Path& path);

}  // namespace normbake
