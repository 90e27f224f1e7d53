// Plain loops, compiled once for each SIMD target: the compiler vectorises them, tails included.
#include "pipeline/formats/predictors.h"

#include <bit>
#include <cstdlib>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/predictors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE void subtract_left(const T* HWY_RESTRICT in, size_t count, size_t distance, T* HWY_RESTRICT out) {
  for (size_t i = 0; i < distance; ++i) out[i] = in[i];
  for (size_t i = distance; i < count; ++i) out[i] = in[i] - in[i - distance];
}

HWY_INLINE uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
  const auto distance = [](int difference) { return static_cast<int16_t>(std::abs(static_cast<int16_t>(difference))); };
  const int16_t to_left = distance(above - corner);
  const int16_t to_above = distance(left - corner);
  const int16_t to_corner = distance(left + above - 2 * corner);
  const uint8_t other = to_above <= to_corner ? above : corner;
  return to_left <= (to_above < to_corner ? to_above : to_corner) ? left : other;
}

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
      for (size_t i = left; i < count; ++i) out[i] = row[i] - paeth(row[i - left], above[i], above[i - left]);
      break;
  }
}

/// Gathers the bytes at `shift` of all words, each less the one `distance` before it.
/// The first `distance` of them follow the end of the plane at `previous_shift`, if there is one.
template <class Word>
HWY_INLINE void difference_plane(const Word* HWY_RESTRICT words, size_t count, size_t distance, int shift,
                                 int previous_shift, uint8_t bias, uint8_t* HWY_RESTRICT out) {
  for (size_t i = 0; i < distance; ++i) {
    out[i] = words[i] >> shift;
    if (previous_shift >= 0) out[i] += bias - (words[count - distance + i] >> previous_shift);
  }
  for (size_t i = distance; i < count; ++i) out[i] = (words[i] >> shift) - (words[i - distance] >> shift) + bias;
}

void predict_tiff_row(const uint8_t* row, size_t bytes, size_t channels, int sample_bytes, uint8_t* out) {
  if (sample_bytes == 1) return subtract_left(row, bytes, channels, out);
  if (sample_bytes == 2) {
    return subtract_left(reinterpret_cast<const uint16_t*>(row), bytes / 2, channels, reinterpret_cast<uint16_t*>(out));
  }
  const size_t count = bytes / 4;
  for (int shift = 24; shift >= 0; shift -= 8, out += count) {
    difference_plane(reinterpret_cast<const uint32_t*>(row), count, channels, shift, shift == 24 ? -1 : shift + 8, 0,
                     out);
  }
}

template <class T>
HWY_INLINE void add_left(uint8_t* row, size_t bytes, size_t distance) {
  T* samples = reinterpret_cast<T*>(row);
  const size_t count = bytes / sizeof(T);
  // One channel at a time keeps the running sum in a register.
  for (size_t channel = 0; channel < distance; ++channel) {
    T sum = 0;
#pragma GCC unroll 4
    for (size_t i = channel; i < count; i += distance) {
      sum += samples[i];
      samples[i] = sum;
    }
  }
}

void restore_tiff_integers(uint8_t* row, size_t bytes, size_t channels, int sample_bytes) {
  if (sample_bytes == 1) add_left<uint8_t>(row, bytes, channels);
  if (sample_bytes == 2) add_left<uint16_t>(row, bytes, channels);
  if (sample_bytes == 4) add_left<uint32_t>(row, bytes, channels);
  if (sample_bytes == 8) add_left<uint64_t>(row, bytes, channels);
}

/// The four byte planes are one running sum. Given the totals of those before it, each can be summed beside the others.
void restore_single_floats(uint8_t* row, size_t count, uint32_t* HWY_RESTRICT steps) {
  using Sums [[gnu::vector_size(4)]] = uint8_t;
  Sums sums{};
  for (size_t plane = 0; plane < 3; ++plane) {
    uint8_t total = sums[3 - plane];
    for (size_t i = 0; i < count; ++i) total += row[plane * count + i];
    sums[2 - plane] = total;
  }
  for (size_t i = 0; i < count; ++i) {
    const auto byte = [&](size_t plane) { return uint32_t{row[plane * count + i]}; };
    steps[i] = byte(0) << 24U | byte(1) << 16U | byte(2) << 8U | byte(3);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i) {
    sums += std::bit_cast<Sums>(steps[i]);
    std::memcpy(row + 4 * i, &sums, 4);
  }
}

/// The row holds a plane for each byte of a sample, the highest first.
void restore_tiff_floats(uint8_t* HWY_RESTRICT row, size_t bytes, size_t channels, size_t sample_bytes,
                         uint8_t* HWY_RESTRICT scratch) {
  const size_t count = bytes / sample_bytes;
  if (channels == 1 && sample_bytes == 4)
    return restore_single_floats(row, count, reinterpret_cast<uint32_t*>(scratch));
  add_left<uint8_t>(row, bytes, channels);
  std::memcpy(scratch, row, bytes);
  for (size_t byte = 0; byte < sample_bytes; ++byte) {
    const uint8_t* plane = scratch + (sample_bytes - 1 - byte) * count;
    for (size_t i = 0; i < count; ++i) row[i * sample_bytes + byte] = plane[i];
  }
}

void predict_exr_chunk(const uint8_t* chunk, size_t bytes, uint8_t* out) {
  const auto* words = reinterpret_cast<const uint16_t*>(chunk);
  difference_plane(words, bytes / 2, 1, 0, -1, 128, out);
  difference_plane(words, bytes / 2, 1, 8, 0, 128, out + bytes / 2);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(filter_row);
HWY_EXPORT(predict_tiff_row);
HWY_EXPORT(restore_tiff_integers);
HWY_EXPORT(restore_tiff_floats);
HWY_EXPORT(predict_exr_chunk);

namespace {

const uint8_t* octets(const std::byte* bytes) { return reinterpret_cast<const uint8_t*>(bytes); }
uint8_t* octets(std::byte* bytes) { return reinterpret_cast<uint8_t*>(bytes); }

}  // namespace

void png_filter(PngFilter filter, std::span<const std::byte> row, const std::byte* above, int pixel_bytes,
                std::byte* out) {
  HWY_DYNAMIC_DISPATCH(filter_row)(filter, octets(row.data()), octets(above), row.size(), pixel_bytes, octets(out));
}

void tiff_predict(std::span<const std::byte> row, int channels, int sample_bytes, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(predict_tiff_row)(octets(row.data()), row.size(), channels, sample_bytes, octets(out));
}

void tiff_restore_integers(std::span<std::byte> row, int channels, int sample_bytes) {
  HWY_DYNAMIC_DISPATCH(restore_tiff_integers)(octets(row.data()), row.size(), channels, sample_bytes);
}

void tiff_restore_floats(std::span<std::byte> row, int channels, int sample_bytes, std::byte* scratch) {
  HWY_DYNAMIC_DISPATCH(restore_tiff_floats)(octets(row.data()), row.size(), channels, sample_bytes, octets(scratch));
}

void exr_predict(std::span<const std::byte> chunk, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(predict_exr_chunk)(octets(chunk.data()), chunk.size(), octets(out));
}

}  // namespace normbake
#endif
