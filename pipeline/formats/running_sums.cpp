#include "pipeline/formats/running_sums.h"

#include <algorithm>
#include <array>

#include "pipeline/formats/differences.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/running_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kVectorBytes = 16;

/// Sums as many whole pixels at a time as fit in a vector. Returns how many bytes it has finished.
template <class T>
HWY_INLINE size_t sum_in_vectors(uint8_t* row, size_t bytes, size_t pixel_bytes) {
  if (pixel_bytes > kVectorBytes || bytes < 2 * kVectorBytes) return 0;
  const hn::FixedTag<uint8_t, kVectorBytes> d;
  const hn::Repartition<T, decltype(d)> samples;
  const size_t step = kVectorBytes / pixel_bytes * pixel_bytes;
  std::array<uint8_t, kVectorBytes> last_pixel{};  // as indices, repeated
  for (size_t i = 0; i < kVectorBytes; ++i) last_pixel[i] = step - pixel_bytes + i % pixel_bytes;
  const auto repeat_last_pixel = hn::LoadU(d, last_pixel.data());
  const auto places = hn::Iota(d, 0);
  const auto one_pixel = hn::Set(d, static_cast<uint8_t>(pixel_bytes));

  auto before = hn::Zero(samples);
  auto stored = hn::LoadU(d, row);
  size_t at = 0;
  for (; at + step + kVectorBytes <= bytes; at += step) {
    auto sums = hn::BitCast(samples, stored);
    auto distance = one_pixel;
    for (size_t summed = pixel_bytes; summed < step; summed *= 2) {
      // An index below 0 gives 0.
      const auto to_left = hn::TableLookupBytesOr0(hn::BitCast(d, sums), hn::Sub(places, distance));
      sums = hn::Add(sums, hn::BitCast(samples, to_left));
      distance = hn::Add(distance, distance);
    }
    stored = hn::LoadU(d, row + at + step);  // before the store, which may reach into it
    hn::StoreU(hn::BitCast(d, hn::Add(before, sums)), d, row + at);
    before = hn::Add(before, hn::BitCast(samples, hn::TableLookupBytes(hn::BitCast(d, sums), repeat_last_pixel)));
  }
  hn::StoreU(stored, d, row + at);
  return at;
}

#endif

template <class T>
void sum_samples(uint8_t* row, size_t bytes, size_t channels) {
  size_t finished = channels;
#if HWY_TARGET != HWY_SCALAR
  finished = std::max(finished, sum_in_vectors<T>(row, bytes, channels * sizeof(T)) / sizeof(T));
#endif
  T* samples = reinterpret_cast<T*>(row);
  for (size_t i = finished; i < bytes / sizeof(T); ++i) samples[i] += samples[i - channels];
}

void sum_row(uint8_t* row, size_t bytes, size_t channels, int sample_bytes) {
  if (sample_bytes == 1) sum_samples<uint8_t>(row, bytes, channels);
  if (sample_bytes == 2) sum_samples<uint16_t>(row, bytes, channels);
  if (sample_bytes == 4) sum_samples<uint32_t>(row, bytes, channels);
  if (sample_bytes == 8) sum_samples<uint64_t>(row, bytes, channels);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(sum_row);

void add_left(std::span<std::byte> row, int channels, int sample_bytes) {
  HWY_DYNAMIC_DISPATCH(sum_row)(octets(row.data()), row.size(), channels, sample_bytes);
}

}  // namespace normbake
#endif
