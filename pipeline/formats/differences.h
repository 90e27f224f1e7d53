#pragma once

// What the formats' predictors share. These loops are inlined, so that each SIMD target vectorises them its own way.

#include <hwy/base.h>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace normbake {

inline const uint8_t* octets(const std::byte* bytes) { return reinterpret_cast<const uint8_t*>(bytes); }
inline uint8_t* octets(std::byte* bytes) { return reinterpret_cast<uint8_t*>(bytes); }

/// Each sample less the one `distance` before it.
template <class T>
HWY_INLINE void subtract_left(const T* HWY_RESTRICT in, size_t count, size_t distance, T* HWY_RESTRICT out) {
  for (size_t i = 0; i < distance; ++i) out[i] = in[i];
  for (size_t i = distance; i < count; ++i) out[i] = in[i] - in[i - distance];
}

/// One byte of every word. All planes of some words are differenced as one run.
struct BytePlane {
  int shift = 0;                      ///< of the byte in its word, in bits
  std::optional<int> previous_shift;  ///< that of the plane before it in the run
  uint8_t bias = 0;                   ///< added to each difference
};

/// Gathers a plane's bytes, each less the one `distance` before it in the run.
template <class Word>
HWY_INLINE void difference_plane(const Word* HWY_RESTRICT words, size_t count, size_t distance, BytePlane plane,
                                 uint8_t* HWY_RESTRICT out) {
  const auto [shift, previous_shift, bias] = plane;
  for (size_t i = 0; i < distance; ++i) {
    out[i] = words[i] >> shift;
    if (previous_shift) out[i] += bias - (words[count - distance + i] >> *previous_shift);
  }
  for (size_t i = distance; i < count; ++i) out[i] = (words[i] >> shift) - (words[i - distance] >> shift) + bias;
}

}  // namespace normbake
