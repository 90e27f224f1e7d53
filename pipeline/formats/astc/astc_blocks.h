#pragma once

// The plug-in that calls libastcenc, for 4x4 blocks of low dynamic range.
// Texels come block after block, row by row, as red, green, blue and alpha in 0..1.

#include <cstddef>

#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

inline constexpr int kAstcBlockBytes = 16;
inline constexpr size_t kAstcBlockFloats = size_t{4} * 4 * 4;

/// `is_vector`: the texels are (X, X, X, Y), and the error is weighed as that of a normal.
extern "C" void normbake_encode_astc(float* texels, int blocks, bool is_vector, Effort effort, std::byte* out);

/// False if some block is invalid.
extern "C" bool normbake_decode_astc(const std::byte* bytes, int blocks, float* texels);

}  // namespace normbake
