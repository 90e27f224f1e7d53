#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace normbake {

/// OpenEXR's ZIP transform of one chunk: even bytes, then odd bytes, each less the one before, plus 128.
/// `out` does not overlap `chunk`.
void exr_predict(std::span<const std::byte> chunk, std::byte* out);

}  // namespace normbake
