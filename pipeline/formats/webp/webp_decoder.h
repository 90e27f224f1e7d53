#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// Through libwebp, because OpenImageIO's reader multiplies the colours by alpha whatever it is told.
[[nodiscard]] std::unique_ptr<Decoder> open_webp(const Path& path);

}  // namespace normbake
