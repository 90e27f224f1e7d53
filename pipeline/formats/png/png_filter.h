#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace normbake {

/// With the numbers that PNG gives them.
enum class PngFilter : uint8_t { none, sub, up, average, paeth };

/// Of a byte's three neighbours, the nearest to `left + above - corner`. It works in 16 bits, to vectorise widely.
[[gnu::always_inline]] inline uint8_t paeth_prediction(uint8_t left, uint8_t above, uint8_t corner) {
  const auto distance = [](int difference) { return static_cast<int16_t>(std::abs(static_cast<int16_t>(difference))); };
  const int16_t to_left = distance(above - corner);
  const int16_t to_above = distance(left - corner);
  const int16_t to_corner = distance(left + above - 2 * corner);
  const uint8_t other = to_above <= to_corner ? above : corner;
  const int16_t to_other = to_above < to_corner ? to_above : to_corner;
  return to_left <= to_other ? left : other;
}

/// Filters one row. `above` is the row before it, which `none` and `sub` do not read. `out` overlaps neither.
void png_filter(PngFilter filter, std::span<const std::byte> row, const std::byte* above, int pixel_bytes,
                std::byte* out);

}  // namespace normbake
