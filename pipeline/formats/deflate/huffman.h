#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace normbake {

struct Codeword {
  uint16_t bits = 0;  ///< in deflate's order: the first to be sent is the lowest
  uint8_t length = 0;
};

/// A complete canonical Huffman code with a word for every symbol, even one whose count is zero.
/// There are at least 2 symbols, and at most 2 ^ `max_length`.
[[nodiscard]] std::vector<Codeword> huffman_code(std::span<const uint32_t> counts, int max_length);

}  // namespace normbake
