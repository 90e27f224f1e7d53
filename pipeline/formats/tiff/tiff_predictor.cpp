// Mostly plain loops, compiled once for each SIMD target: the compiler vectorises them, tails included.
#include "pipeline/formats/tiff/tiff_predictor.h"

#include <array>
#include <bit>
#include <cstring>

#include "pipeline/formats/differences.h"
#include "pipeline/formats/running_sums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/tiff/tiff_predictor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void predict_tiff_row(const uint8_t* row, size_t bytes, size_t channels, int sample_bytes, uint8_t* out) {
  if (sample_bytes == 1) return subtract_left(row, bytes, channels, out);
  if (sample_bytes == 2) {
    return subtract_left(reinterpret_cast<const uint16_t*>(row), bytes / 2, channels, reinterpret_cast<uint16_t*>(out));
  }
  const size_t count = bytes / 4;
  const auto* words = reinterpret_cast<const uint32_t*>(row);
  difference_plane(words, count, channels, {.shift = 24}, out);
  difference_plane(words, count, channels, {.shift = 16, .previous_shift = 24}, out + count);
  difference_plane(words, count, channels, {.shift = 8, .previous_shift = 16}, out + 2 * count);
  difference_plane(words, count, channels, {.shift = 0, .previous_shift = 8}, out + 3 * count);
}

/// Four running sums, interleaved, from `sums` on.
HWY_INLINE void sum_quads(const uint8_t* HWY_RESTRICT steps, size_t bytes, std::array<uint8_t, 4> sums,
                          uint8_t* HWY_RESTRICT out) {
  size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<uint8_t, 16> d;
  const hn::FixedTag<uint32_t, 4> quads;
  auto before = hn::BitCast(d, hn::Set(quads, std::bit_cast<uint32_t>(sums)));
  for (; at + hn::Lanes(d) <= bytes; at += hn::Lanes(d)) {
    auto within = hn::LoadU(d, steps + at);
    within = hn::Add(within, hn::ShiftLeftBytes<4>(d, within));
    within = hn::Add(within, hn::ShiftLeftBytes<8>(d, within));
    hn::StoreU(hn::Add(before, within), d, out + at);
    before = hn::Add(before, hn::BitCast(d, hn::Broadcast<3>(hn::BitCast(quads, within))));
  }
  sums = std::bit_cast<std::array<uint8_t, 4>>(hn::GetLane(hn::BitCast(quads, before)));
#endif
  for (; at < bytes; at += sums.size()) {
    for (size_t i = 0; i < sums.size(); ++i) {
      sums[i] += steps[at + i];
      out[at + i] = sums[i];
    }
  }
}

/// The four byte planes are one running sum. Given the totals of those before it, each can be summed beside the others.
void restore_single_floats(uint8_t* row, size_t count, uint32_t* HWY_RESTRICT steps) {
  std::array<uint8_t, 4> starts{};  // in the order of a float's bytes, the lowest first
  for (size_t plane = 0; plane < 3; ++plane) {
    uint8_t total = starts[3 - plane];
    for (size_t i = 0; i < count; ++i) total += row[plane * count + i];
    starts[2 - plane] = total;
  }
  for (size_t i = 0; i < count; ++i) {
    const auto byte = [&](size_t plane) { return uint32_t{row[plane * count + i]}; };
    steps[i] = byte(0) << 24U | byte(1) << 16U | byte(2) << 8U | byte(3);
  }
  sum_quads(reinterpret_cast<const uint8_t*>(steps), 4 * count, starts, row);
}

/// The row holds a plane for each byte of a sample, the highest first.
void restore_tiff_floats(uint8_t* HWY_RESTRICT row, size_t bytes, size_t channels, size_t sample_bytes,
                         uint8_t* HWY_RESTRICT scratch) {
  const size_t count = bytes / sample_bytes;
  if (channels == 1 && sample_bytes == 4)
    return restore_single_floats(row, count, reinterpret_cast<uint32_t*>(scratch));
  add_left(std::as_writable_bytes(std::span(row, bytes)), static_cast<int>(channels), 1);
  std::memcpy(scratch, row, bytes);
  for (size_t byte = 0; byte < sample_bytes; ++byte) {
    const uint8_t* plane = scratch + (sample_bytes - 1 - byte) * count;
    for (size_t i = 0; i < count; ++i) row[i * sample_bytes + byte] = plane[i];
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(predict_tiff_row);
HWY_EXPORT(restore_tiff_floats);

void tiff_predict(std::span<const std::byte> row, int channels, int sample_bytes, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(predict_tiff_row)(octets(row.data()), row.size(), channels, sample_bytes, octets(out));
}

void tiff_restore_floats(std::span<std::byte> row, int channels, int sample_bytes, std::byte* scratch) {
  HWY_DYNAMIC_DISPATCH(restore_tiff_floats)(octets(row.data()), row.size(), channels, sample_bytes, octets(scratch));
}

}  // namespace normbake
#endif
