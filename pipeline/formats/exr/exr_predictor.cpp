// Plain loops, compiled once for each SIMD target: the compiler vectorises them, tails included.
#include "pipeline/formats/exr/exr_predictor.h"

#include "pipeline/formats/differences.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/exr/exr_predictor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void predict_exr_chunk(const uint8_t* chunk, size_t bytes, uint8_t* out) {
  constexpr uint8_t kBias = 128;
  const auto* words = reinterpret_cast<const uint16_t*>(chunk);
  const size_t count = bytes / 2;
  difference_plane(words, count, 1, {.shift = 0, .bias = kBias}, out);
  difference_plane(words, count, 1, {.shift = 8, .previous_shift = 0, .bias = kBias}, out + count);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(predict_exr_chunk);

void exr_predict(std::span<const std::byte> chunk, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(predict_exr_chunk)(octets(chunk.data()), chunk.size(), octets(out));
}

}  // namespace normbake
#endif
