#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// The top level of an uncompressed, BC4 or BC5 texture, or of normbake's BC3nm. OpenImageIO cuts those to 8 bits,
/// refuses them or never ends. Null for the other block formats, which are left to it.
[[nodiscard]] std::unique_ptr<Decoder> open_plain_dds(const Path& path);
/// The same for any level. Null too if there is none such.
[[nodiscard]] std::unique_ptr<Decoder> open_dds_level(const Path& path, int level);

/// The whole file, if OpenImageIO would not know its block format by the code that it has, with the usual code instead.
/// Otherwise empty.
[[nodiscard]] std::string dds_with_usual_code(const Path& path);

}  // namespace normbake
