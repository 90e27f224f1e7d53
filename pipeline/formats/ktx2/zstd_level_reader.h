#pragma once

#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/gpu/gpu_texture_decoder.h"

namespace normbake {

/// A level in any number of Zstandard frames. Their checksums are verified as reading reaches their ends.
[[nodiscard]] std::unique_ptr<LevelBytes> zstd_level(File file, const Ktx2Level& level);

}  // namespace normbake
