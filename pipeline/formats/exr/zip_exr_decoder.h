#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// Reads the commonest EXRs, several times as fast as OpenImageIO does: one uncropped part in ZIP or ZIPS, whose
/// channels are all half or all float, and are RGB, RGBA or a single one. Null for any other file.
[[nodiscard]] std::unique_ptr<Decoder> open_zip_exr(const Path& path);

}  // namespace normbake
