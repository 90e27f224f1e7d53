#pragma once

#include <cstdint>

#include "pipeline/formats/deflate/huffman.h"
#include "pipeline/platform/bytes.h"

namespace normbake {

/// Packs codewords of 1 to 15 bits, from the lowest bit of each byte up. It may spoil 8 bytes after `end()`.
class BitWriter {
 public:
  explicit BitWriter(std::byte* start) : cursor_{.next = start} {}

  void put(Codeword word);

  /// Puts `words[value]` for each value of `in`.
  void put_each(ByteSpan in, std::span<const Codeword> words);

  /// The last byte is filled with zeros.
  [[nodiscard]] std::byte* end() const { return cursor_.next + (cursor_.count > 0 ? 1 : 0); }

  struct Cursor {
    std::byte* next = nullptr;  ///< the first byte that is not full
    /// The bits that `next` holds: 0 to 7. Were it as wide as its neighbours, GCC would keep them in a slow vector.
    uint32_t count = 0;
    uint64_t recent = 0;  ///< the latest bits, at the top
  };

 private:
  Cursor cursor_;
};

}  // namespace normbake
