// A byte depends on its left neighbour, so a row cannot be vectorised along its length. Instead each lane takes a row,
// one tile of 16 bytes behind the row above. The compiler's own vectors suffice, since every CPU has 16 bytes.
#include "pipeline/formats/png/png_unfilter.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "pipeline/formats/predictors.h"

namespace normbake {
namespace {

constexpr size_t kSide = kUnfilterRows;
using Lanes [[gnu::vector_size(kSide)]] = uint8_t;
using Tile = std::array<Lanes, kSide>;

[[gnu::always_inline]] inline void transpose(Tile& tile) {
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    const Tile in = tile;
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide / 2; ++i) {
      const Lanes a = in[i];
      const Lanes b = in[i + kSide / 2];
      tile[2 * i] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      tile[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
  }
}

/// Moves every lane to the next, and puts `first` into lane 0.
Lanes shifted(Lanes v, uint8_t first) {
  return __builtin_shufflevector(Lanes{}, v, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30) |
         Lanes{first};
}

Lanes smaller(Lanes a, Lanes b) { return a < b ? a : b; }
Lanes larger(Lanes a, Lanes b) { return a < b ? b : a; }

/// With the corner outside the range of the other two, Paeth picks the far end of that range. With it inside, it picks
/// an end only if the corner lies in the third at the other end.
Lanes paeth(Lanes left, Lanes above, Lanes corner) {
  const Lanes low = smaller(left, above);
  const Lanes high = larger(left, above);
  const Lanes inside = smaller(larger(corner, low), high);
  const Lanes from_low = inside - low;
  const Lanes from_high = high - inside;
  return from_low <= from_high / 2 ? high : from_high <= from_low / 2 ? low : corner;
}

/// Zeros stand in outside the row.
Lanes load(std::span<const uint8_t> row, size_t offset) {
  Lanes bytes{};
  if (offset >= row.size()) return bytes;
  if (row.size() - offset >= kSide) {
    std::memcpy(&bytes, &row[offset], kSide);
  } else {
    std::memcpy(&bytes, &row[offset], row.size() - offset);
  }
  return bytes;
}

void store(Lanes bytes, std::span<uint8_t> row, size_t offset) {
  if (offset >= row.size()) return;
  if (row.size() - offset >= kSide) {
    std::memcpy(&row[offset], &bytes, kSide);
  } else {
    std::memcpy(&row[offset], &bytes, row.size() - offset);
  }
}

}  // namespace

void png_unfilter(std::span<uint8_t> rows, std::span<const uint8_t> above, size_t pixel_bytes) {
  const size_t stride = above.size() + 1;
  const size_t count = rows.size() / stride;
  const auto row = [&](size_t index) { return rows.subspan(index * stride + 1, above.size()); };
  Lanes filters{};
  for (size_t i = 0; i < count; ++i) filters[i] = rows[i * stride];
  const auto lanes_with = [&](PngFilter filter) { return Lanes(filters == static_cast<uint8_t>(filter)); };
  const Lanes by_left = lanes_with(PngFilter::sub);
  const Lanes by_above = lanes_with(PngFilter::up);
  const Lanes by_mean = lanes_with(PngFilter::average);
  const Lanes by_paeth = lanes_with(PngFilter::paeth);

  // Rings of this tile's columns and the last one's.
  std::array<Lanes, 2 * kSide> done{};
  std::array<Lanes, 2 * kSide> over{};
  Tile tile{};
  for (size_t x = 0; x < above.size() + (count - 1) * kSide; x += kSide) {
    // An offset before a row's start wraps round, and so lies outside it too.
    for (size_t i = 0; i < count; ++i) tile[i] = load(row(i), x - i * kSide);
    transpose(tile);
    const Lanes top = load(above, x);
    for (size_t column = 0; column < kSide; ++column) {
      const auto back = [&](size_t distance) { return (x + column - distance) % done.size(); };
      const Lanes left = done[back(pixel_bytes)];
      const Lanes up = over[back(0)] = shifted(done[back(kSide)], top[column]);
      const Lanes mean = (left & up) + (left ^ up) / 2;
      tile[column] +=
          (left & by_left) | (up & by_above) | (mean & by_mean) | (paeth(left, up, over[back(pixel_bytes)]) & by_paeth);
      done[back(0)] = tile[column];
    }
    transpose(tile);
    for (size_t i = 0; i < count; ++i) store(tile[i], row(i), x - i * kSide);
  }
}

}  // namespace normbake
