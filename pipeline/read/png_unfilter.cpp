#include "pipeline/read/png_unfilter.h"

#include <algorithm>
#include <array>

namespace normbake {
namespace {

/// Paeth's choice by comparisons with one threshold, which keeps the chain from one pixel to the next short.
/// Masks stand in for branches, which noise would defeat.
int paeth(int left, int above, int corner) {
  const int threshold = 3 * corner - above - left;
  const int low = std::min(left, above);
  const int high = std::max(left, above);
  const int low_or_corner = low ^ ((low ^ corner) & ((threshold - high) >> 31));
  return high ^ ((high ^ low_or_corner) & ((low - threshold) >> 31));
}

/// Each pixel depends on the one before, so the left neighbours stay in registers.
template <size_t kPixelBytes, class Predict>
void add_prediction(uint8_t* __restrict row, const uint8_t* __restrict above, size_t bytes, Predict predict) {
  std::array<int, kPixelBytes> left{};
  std::array<int, kPixelBytes> corner{};
  for (size_t i = 0; i < bytes; i += kPixelBytes) {
#pragma GCC unroll 8
    for (size_t k = 0; k < kPixelBytes; ++k) {
      left[k] = (row[i + k] + predict(left[k], above[i + k], corner[k])) & 0xff;
      corner[k] = above[i + k];
      row[i + k] = static_cast<uint8_t>(left[k]);
    }
  }
}

template <size_t kPixelBytes>
void unfilter(PngFilter filter, uint8_t* __restrict row, const uint8_t* __restrict above, size_t bytes) {
  switch (filter) {
    case PngFilter::none:
      break;
    case PngFilter::sub:
      return add_prediction<kPixelBytes>(row, above, bytes, [](int left, int, int) { return left; });
    case PngFilter::up:
      for (size_t i = 0; i < bytes; ++i) row[i] += above[i];
      break;
    case PngFilter::average:
      return add_prediction<kPixelBytes>(row, above, bytes, [](int left, int up, int) { return (left + up) >> 1; });
    case PngFilter::paeth:
      return add_prediction<kPixelBytes>(row, above, bytes,
                                         [](int left, int up, int corner) { return paeth(left, up, corner); });
  }
}

}  // namespace

void png_unfilter(PngFilter filter, uint8_t* row, const uint8_t* above, size_t bytes, size_t pixel_bytes) {
  constexpr std::array kBySize{unfilter<1>, unfilter<2>, unfilter<3>, unfilter<4>,
                               unfilter<1>, unfilter<6>, unfilter<1>, unfilter<8>};
  kBySize[pixel_bytes - 1](filter, row, above, bytes);
}

}  // namespace normbake
