#include "pipeline/formats/deflate/huffman.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace normbake {
namespace {

struct Leaf {
  uint32_t count;
  uint32_t symbol;

  /// Ties go by symbol, so that every sort gives the same order.
  [[nodiscard]] uint64_t rank() const { return uint64_t{count} << 32U | symbol; }
};

/// The depth of each of the sorted `leaves` in Huffman's tree, with counts raised to `least_count`.
std::vector<uint32_t> leaf_depths(std::span<const Leaf> leaves, uint64_t least_count) {
  // The leaves, then the inner nodes. Those are made in rising order too, so the lightest node heads one of two queues.
  const size_t nodes = 2 * leaves.size() - 1;
  std::vector<uint64_t> weights(nodes);
  for (size_t i = 0; i < leaves.size(); ++i) weights[i] = std::max<uint64_t>(leaves[i].count, least_count);
  std::vector<size_t> parents(nodes);
  size_t next_leaf = 0;
  size_t next_inner = leaves.size();
  for (size_t parent = leaves.size(); parent < nodes; ++parent) {
    for (int side = 0; side < 2; ++side) {
      const bool takes_leaf =
          next_leaf < leaves.size() && (next_inner == parent || weights[next_leaf] <= weights[next_inner]);
      const size_t child = takes_leaf ? next_leaf++ : next_inner++;
      weights[parent] += weights[child];
      parents[child] = parent;
    }
  }
  std::vector<uint32_t> depths(nodes);
  for (size_t node = nodes - 1; node > 0; --node) depths[node - 1] = depths[parents[node - 1]] + 1;
  depths.resize(leaves.size());
  return depths;
}

/// The lowest `length` of 16 bits, backwards.
uint16_t reversed(uint32_t bits, uint32_t length) {
  bits = (bits & 0x5555U) << 1U | (bits >> 1U & 0x5555U);
  bits = (bits & 0x3333U) << 2U | (bits >> 2U & 0x3333U);
  bits = (bits & 0x0f0fU) << 4U | (bits >> 4U & 0x0f0fU);
  return __builtin_bswap16(static_cast<uint16_t>(bits)) >> (16 - length);
}

/// RFC 1951, 3.2.2: shorter words come first, and those of one length are in the order of their symbols.
void assign_bits(std::span<Codeword> code) {
  std::array<uint32_t, 16> words_of_length{};
  for (const Codeword& word : code) ++words_of_length[word.length];
  std::array<uint32_t, 16> next{};
  for (size_t length = 1; length < next.size(); ++length)
    next[length] = 2 * (next[length - 1] + words_of_length[length - 1]);
  for (Codeword& word : code) word.bits = reversed(next[word.length]++, word.length);
}

}  // namespace

std::vector<Codeword> huffman_code(std::span<const uint32_t> counts, int max_length) {
  std::vector<Leaf> leaves(counts.size());
  for (uint32_t symbol = 0; symbol < counts.size(); ++symbol) leaves[symbol] = {counts[symbol], symbol};
  std::ranges::sort(leaves, {}, &Leaf::rank);

  // Raising the rarest counts flattens the tree, in the end to a balanced one. The first leaf is the deepest.
  const uint64_t total = std::accumulate(counts.begin(), counts.end(), uint64_t{0});
  uint64_t least_count = (total >> max_length) + 1;
  std::vector<uint32_t> depths = leaf_depths(leaves, least_count);
  while (depths.front() > static_cast<uint32_t>(max_length)) {
    least_count *= 2;
    depths = leaf_depths(leaves, least_count);
  }

  std::vector<Codeword> code(counts.size());
  for (size_t i = 0; i < leaves.size(); ++i) code[leaves[i].symbol].length = static_cast<uint8_t>(depths[i]);
  assign_bits(code);
  return code;
}

}  // namespace normbake
