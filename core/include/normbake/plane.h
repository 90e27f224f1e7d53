#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace normbake {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] int64_t pixels() const { return int64_t{width} * height; }
  bool operator==(const Size&) const = default;
};

/// Pixels [x, x + width) by [y, y + height). Row 0 is on top.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] static Rect of(Size size) { return {0, 0, size.width, size.height}; }
  [[nodiscard]] int right() const { return x + width; }
  [[nodiscard]] int bottom() const { return y + height; }
  [[nodiscard]] Size size() const { return {width, height}; }
  [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
  [[nodiscard]] Rect moved(int dx, int dy) const { return {x + dx, y + dy, width, height}; }
  [[nodiscard]] Rect grown(int dx, int dy) const { return {x - dx, y - dy, width + 2 * dx, height + 2 * dy}; }
  [[nodiscard]] Rect clipped(const Rect& to) const {
    const int left = std::max(x, to.x);
    const int top = std::max(y, to.y);
    return {left, top, std::max(0, std::min(right(), to.right()) - left),
            std::max(0, std::min(bottom(), to.bottom()) - top)};
  }
  bool operator==(const Rect&) const = default;
};

/// One channel of an image in the caller's memory. `stride` counts elements from one row to the next.
template <class T>
struct PlaneView {
  T* data = nullptr;
  Size size;
  std::ptrdiff_t stride = size.width;

  [[nodiscard]] T* row(int y) const { return data + y * stride; }
};

/// `count / step`, rounded up. Both are positive.
template <class T>
constexpr T divide_up(T count, T step) {
  return (count + step - 1) / step;
}

}  // namespace normbake
