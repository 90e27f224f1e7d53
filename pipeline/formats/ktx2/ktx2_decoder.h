#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// The top level of a texture in plain samples or one of normbake's codecs, with or without Zstandard.
[[nodiscard]] std::unique_ptr<Decoder> open_ktx2(const Path& path);
/// The same for any level. Null if there is none such.
[[nodiscard]] std::unique_ptr<Decoder> open_ktx2_level(const Path& path, int index);

}  // namespace normbake
