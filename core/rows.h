#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "normbake/kernel.h"

namespace normbake {

/// Zeroed working rows. Each starts on a cache line and has `kRowSlack` spare elements at its end.
template <class T>
class Rows {
 public:
  Rows() = default;
  Rows(int width, int count) : stride_(stride_for(width)), count_(count), storage_(stride_ * count + kLine) {
    void* start = storage_.data();
    size_t space = storage_.size() * sizeof(T);
    first_ = static_cast<T*>(std::align(kLine * sizeof(T), sizeof(T), start, space));
  }
  Rows(Rows&&) noexcept = default;
  Rows& operator=(Rows&&) noexcept = default;

  [[nodiscard]] static size_t bytes(int width, int count) { return stride_for(width) * count * sizeof(T); }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] T* operator[](int index) const { return first_ + index * stride_; }
  /// The rows as a ring: any `y` maps to one of them, and consecutive ones to different ones.
  [[nodiscard]] T* ring(int y) const { return (*this)[(y % count_ + count_) % count_]; }

 private:
  static constexpr size_t kLine = 64 / sizeof(T);

  /// An odd number of cache lines, so that the rows of one column do not compete for one cache set.
  static size_t stride_for(int width) { return (divide_up<size_t>(width + kRowSlack, kLine) | 1U) * kLine; }

  size_t stride_ = 0;
  int count_ = 0;
  std::vector<T> storage_;
  T* first_ = nullptr;
};

/// The storage behind a `NormalRow`.
class NormalBuffer {
 public:
  explicit NormalBuffer(int width) : width_(width), rows_(width, kRows) {}

  [[nodiscard]] static size_t bytes(int width) { return Rows<float>::bytes(width, kRows); }

  [[nodiscard]] float* x() const { return rows_[0]; }
  [[nodiscard]] float* y() const { return rows_[1]; }
  [[nodiscard]] float* z() const { return rows_[2]; }
  [[nodiscard]] float* mask() const { return rows_[3]; }
  [[nodiscard]] NormalRow row(const float* value = nullptr, const uint8_t* surface = nullptr) const {
    return {width_, x(), y(), z(), mask(), value, surface};
  }

 private:
  static constexpr int kRows = 4;
  int width_;
  Rows<float> rows_;
};

}  // namespace normbake
