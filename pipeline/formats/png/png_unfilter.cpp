// A byte depends on its left neighbour, so a row cannot be vectorised along its length. Instead each lane takes a row,
// one tile of 16 bytes behind the row above.
#include "pipeline/formats/png/png_unfilter.h"

#include <array>
#include <cstring>

#include "pipeline/formats/png/png_filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/png/png_unfilter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

uint8_t prediction(PngFilter filter, uint8_t left, uint8_t above, uint8_t corner) {
  if (filter == PngFilter::sub) return left;
  if (filter == PngFilter::up) return above;
  if (filter == PngFilter::average) return (left + above) / 2;
  if (filter == PngFilter::paeth) return paeth_prediction(left, above, corner);
  return 0;
}

/// With one lane there is nothing to stagger.
void unfilter_rows(std::span<uint8_t> rows, std::span<const uint8_t> above, size_t pixel_bytes) {
  for (size_t start = 0; start < rows.size(); start += above.size() + 1) {
    const auto filter = static_cast<PngFilter>(rows[start]);
    const std::span<uint8_t> row = rows.subspan(start + 1, above.size());
    for (size_t i = 0; i < pixel_bytes; ++i) row[i] += prediction(filter, 0, above[i], 0);
    for (size_t i = pixel_bytes; i < row.size(); ++i)
      row[i] += prediction(filter, row[i - pixel_bytes], above[i], above[i - pixel_bytes]);
    above = row;
  }
}

#else

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kSide = kUnfilterRows;
constexpr hn::FixedTag<uint8_t, kSide> kTag;
using Lanes = hn::Vec<decltype(kTag)>;

/// A vector in memory: some targets' vectors cannot be members of arrays.
struct alignas(kSide) Line {
  std::array<uint8_t, kSide> bytes{};

  [[nodiscard]] HWY_INLINE Lanes get() const { return hn::Load(kTag, bytes.data()); }
  HWY_INLINE void set(Lanes lanes) { hn::Store(lanes, kTag, bytes.data()); }
};

using Tile = std::array<Line, kSide>;

/// Shuffles the upper half of the lines into the lower, byte by byte.
HWY_INLINE void riffle(const Tile& in, Tile& out) {
#pragma GCC unroll 8
  for (size_t i = 0; i < kSide / 2; ++i) {
    const Lanes a = in[i].get();
    const Lanes b = in[i + kSide / 2].get();
    out[2 * i].set(hn::InterleaveLower(kTag, a, b));
    out[2 * i + 1].set(hn::InterleaveUpper(kTag, a, b));
  }
}

/// A riffle rotates the eight bits of a byte's index by one, so four exchange its row and column.
HWY_INLINE void transpose(Tile& tile) {
  Tile other;
  riffle(tile, other);
  riffle(other, tile);
  riffle(tile, other);
  riffle(other, tile);
}

/// Moves every lane to the next, and puts `first` into lane 0.
HWY_INLINE Lanes shifted(Lanes lanes, uint8_t first) {
  return hn::CombineShiftRightBytes<kSide - 1>(kTag, lanes, hn::Set(kTag, first));
}

HWY_INLINE Lanes half(Lanes lanes) { return hn::ShiftRight<1>(lanes); }

/// Rounded down, without overflow.
HWY_INLINE Lanes mean(Lanes a, Lanes b) { return hn::Add(hn::And(a, b), half(hn::Xor(a, b))); }

HWY_INLINE auto at_most(Lanes a, Lanes b) { return hn::Eq(hn::Min(a, b), a); }

/// With the corner outside the range of the other two, Paeth picks the far end of that range. With it inside, it picks
/// an end only if the corner lies in the third at the other end.
HWY_INLINE Lanes paeth(Lanes left, Lanes above, Lanes corner) {
  const Lanes low = hn::Min(left, above);
  const Lanes high = hn::Max(left, above);
  const Lanes from_low = hn::SaturatedSub(corner, low);
  const Lanes from_high = hn::SaturatedSub(high, corner);
  const Lanes low_or_corner = hn::IfThenElse(at_most(from_high, half(from_low)), low, corner);
  return hn::IfThenElse(at_most(from_low, half(from_high)), high, low_or_corner);
}

/// Zeros stand in outside the row.
HWY_INLINE void load(std::span<const uint8_t> row, size_t offset, Line& line) {
  if (offset < row.size() && row.size() - offset >= kSide) return line.set(hn::LoadU(kTag, &row[offset]));
  line = {};
  if (offset < row.size()) std::memcpy(line.bytes.data(), &row[offset], row.size() - offset);
}

HWY_INLINE void store(const Line& line, std::span<uint8_t> row, size_t offset) {
  if (offset >= row.size()) return;
  if (row.size() - offset >= kSide) return hn::StoreU(line.get(), kTag, &row[offset]);
  std::memcpy(&row[offset], line.bytes.data(), row.size() - offset);
}

/// All ones in the lanes whose row has this filter.
HWY_INLINE Lanes lanes_with(PngFilter filter, const Line& filters) {
  return hn::VecFromMask(kTag, hn::Eq(filters.get(), hn::Set(kTag, static_cast<uint8_t>(filter))));
}

void unfilter_rows(std::span<uint8_t> rows, std::span<const uint8_t> above, size_t pixel_bytes) {
  const size_t stride = above.size() + 1;
  const size_t count = rows.size() / stride;
  const auto row = [&](size_t index) { return rows.subspan(index * stride + 1, above.size()); };
  Line filters;
  for (size_t i = 0; i < count; ++i) filters.bytes[i] = rows[i * stride];
  const Lanes by_left = lanes_with(PngFilter::sub, filters);
  const Lanes by_above = lanes_with(PngFilter::up, filters);
  const Lanes by_mean = lanes_with(PngFilter::average, filters);
  const Lanes by_paeth = lanes_with(PngFilter::paeth, filters);

  // Rings of this tile's columns and the last one's: unfiltered, and the bytes above those.
  std::array<Line, 2 * kSide> done;
  std::array<Line, 2 * kSide> over;
  Tile tile;
  Line top;
  for (size_t x = 0; x < above.size() + (count - 1) * kSide; x += kSide) {
    // An offset before a row's start wraps round, and so lies outside it too.
    for (size_t i = 0; i < count; ++i) load(row(i), x - i * kSide, tile[i]);
    transpose(tile);
    load(above, x, top);
    for (size_t column = 0; column < kSide; ++column) {
      const auto back = [&](size_t distance) { return (x + column - distance) % done.size(); };
      const Lanes left = done[back(pixel_bytes)].get();
      const Lanes up = shifted(done[back(kSide)].get(), top.bytes[column]);
      const Lanes corner = over[back(pixel_bytes)].get();
      Lanes prediction = hn::And(left, by_left);
      prediction = hn::OrAnd(prediction, up, by_above);
      prediction = hn::OrAnd(prediction, mean(left, up), by_mean);
      prediction = hn::OrAnd(prediction, paeth(left, up, corner), by_paeth);
      const Lanes unfiltered = hn::Add(tile[column].get(), prediction);
      tile[column].set(unfiltered);
      done[back(0)].set(unfiltered);
      over[back(0)].set(up);
    }
    transpose(tile);
    for (size_t i = 0; i < count; ++i) store(tile[i], row(i), x - i * kSide);
  }
}

#endif

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(unfilter_rows);

void png_unfilter(std::span<uint8_t> rows, std::span<const uint8_t> above, size_t pixel_bytes) {
  HWY_DYNAMIC_DISPATCH(unfilter_rows)(rows, above, pixel_bytes);
}

}  // namespace normbake
#endif
