#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// The top level of a texture in plain samples or one of normbake's codecs, with or without Zstandard.
[[nodiscard]] std::unique_ptr<Decoder> open_ktx2(const Path& path);

}  // namespace normbake
