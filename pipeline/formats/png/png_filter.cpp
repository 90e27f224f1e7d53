// Plain loops, compiled once for each SIMD target: the compiler vectorises them, tails included.
#include "pipeline/formats/png/png_filter.h"

#include <cstring>

#include "pipeline/formats/differences.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/png/png_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void filter_row(PngFilter filter, const uint8_t* HWY_RESTRICT row, const uint8_t* HWY_RESTRICT above, size_t count,
                size_t left, uint8_t* HWY_RESTRICT out) {
  switch (filter) {
    case PngFilter::none:
      std::memcpy(out, row, count);
      break;
    case PngFilter::sub:
      subtract_left(row, count, left, out);
      break;
    case PngFilter::up:
      for (size_t i = 0; i < count; ++i) out[i] = row[i] - above[i];
      break;
    case PngFilter::average:
      for (size_t i = 0; i < left; ++i) out[i] = row[i] - above[i] / 2;
      for (size_t i = left; i < count; ++i) out[i] = row[i] - (row[i - left] + above[i]) / 2;
      break;
    case PngFilter::paeth:
      for (size_t i = 0; i < left; ++i) out[i] = row[i] - above[i];
      for (size_t i = left; i < count; ++i)
        out[i] = row[i] - paeth_prediction(row[i - left], above[i], above[i - left]);
      break;
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(filter_row);

void png_filter(PngFilter filter, std::span<const std::byte> row, const std::byte* above, int pixel_bytes,
                std::byte* out) {
  HWY_DYNAMIC_DISPATCH(filter_row)(filter, octets(row.data()), octets(above), row.size(), pixel_bytes, octets(out));
}

}  // namespace normbake
#endif
