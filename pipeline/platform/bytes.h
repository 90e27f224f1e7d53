#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace normbake {

using ByteSpan = std::span<const std::byte>;

inline ByteSpan bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view text_of(ByteSpan bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// A growing buffer that, unlike a vector, does not touch memory before it is used.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(size_t size) { resize(size); }
  /// Leaves `other` empty, and fit for use.
  Bytes(Bytes&& other) noexcept { *this = std::move(other); }
  Bytes& operator=(Bytes&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
  }
  ~Bytes() = default;

  [[nodiscard]] std::byte* data() const { return data_.get(); }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] ByteSpan view() const { return {data(), size_}; }

  /// Keeps the old content. New bytes are undefined.
  void resize(size_t size) {
    if (size > capacity_) {
      const size_t capacity = std::max(size, capacity_ + capacity_ / 2);
      auto larger = std::make_unique_for_overwrite<std::byte[]>(capacity);  // NOLINT(*-avoid-c-arrays)
      if (size_ > 0) std::memcpy(larger.get(), data(), size_);
      data_ = std::move(larger);
      capacity_ = capacity;
    }
    size_ = size;
  }

  /// Adds `count` undefined bytes and returns the first.
  std::byte* extend(size_t count) {
    resize(size_ + count);
    return data() + size_ - count;
  }

  void append(ByteSpan bytes) { std::ranges::copy(bytes, extend(bytes.size())); }

 private:
  std::unique_ptr<std::byte[]> data_;  // NOLINT(*-avoid-c-arrays)
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace normbake
