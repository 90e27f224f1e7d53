#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// The BMPs that OpenImageIO refuses or misreads: run-length coded ones, and those of 16 or 32 bits. Null for the rest.
[[nodiscard]] std::unique_ptr<Decoder> open_plain_bmp(const Path& path);

}  // namespace normbake
