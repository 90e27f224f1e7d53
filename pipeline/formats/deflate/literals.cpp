#include "pipeline/formats/deflate/literals.h"

#include <array>

#include "pipeline/formats/deflate/bit_writer.h"
#include "pipeline/formats/deflate/sampling.h"

namespace normbake {
namespace {

constexpr size_t kEndOfBlock = 256;
constexpr int kLongestWord = 15;

/// For the 256 bytes, then for the end of the block.
std::vector<Codeword> literal_code(const Histogram& histogram) {
  // Doubled, so that a byte that the sample missed weighs half as much as one that it saw once.
  std::array<uint32_t, kEndOfBlock + 1> counts{};
  std::ranges::transform(histogram.counts, counts.begin(), [](uint32_t count) { return 2 * count; });
  return huffman_code(counts, kLongestWord);
}

bool shortens(std::span<const Codeword> words, const Histogram& histogram) {
  size_t bits = 0;
  for (size_t value = 0; value < histogram.counts.size(); ++value)
    bits += size_t{histogram.counts[value]} * words[value].length;
  constexpr double kHardlyAnyGain = 7.97;
  return static_cast<double>(bits) < kHardlyAnyGain * static_cast<double>(histogram.total);
}

/// RFC 1951, 3.2.7. Its shorthand for runs of equal lengths would save only a few dozen bytes.
void put_block_header(std::span<const Codeword> literals, bool is_last, BitWriter& writer) {
  // No distance is used, but not every reader accepts an incomplete code.
  constexpr std::array<uint8_t, 2> kDistanceLengths{1, 1};
  constexpr std::array<uint8_t, 19> kLengthOrder{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  constexpr int kLongestLengthWord = 7;
  constexpr uint16_t kDynamicBlock = 2;

  std::array<uint32_t, kLongestWord + 1> counts{};
  for (const Codeword& word : literals) ++counts[word.length];
  const std::vector<Codeword> length_code = huffman_code(counts, kLongestLengthWord);

  writer.put({.bits = static_cast<uint16_t>(is_last), .length = 1});
  writer.put({.bits = kDynamicBlock, .length = 2});
  // The sizes of the three codes, each less the least that it can be.
  writer.put({.bits = kEndOfBlock + 1 - 257, .length = 5});
  writer.put({.bits = kDistanceLengths.size() - 1, .length = 5});
  writer.put({.bits = kLengthOrder.size() - 4, .length = 4});
  for (const uint8_t symbol : kLengthOrder) {
    const uint8_t length = symbol < length_code.size() ? length_code[symbol].length : 0;
    writer.put({.bits = length, .length = 3});
  }
  for (const Codeword& word : literals) writer.put(length_code[word.length]);
  for (const uint8_t length : kDistanceLengths) writer.put(length_code[length]);
}

constexpr size_t kLongestStoredBlock = 0xffff;

/// What follows a stored block's first three bits and their padding.
void append_stored_body(ByteSpan in, Bytes& out) {
  const std::array size_and_complement{static_cast<uint16_t>(in.size()), static_cast<uint16_t>(~in.size())};
  out.append(std::as_bytes(std::span(size_and_complement)));
  out.append(in);
}

void append_stored(ByteSpan in, bool ends_stream, Bytes& out) {
  while (!in.empty()) {
    const ByteSpan block = in.first(std::min(in.size(), kLongestStoredBlock));
    in = in.subspan(block.size());
    *out.extend(1) = static_cast<std::byte>(ends_stream && in.empty());
    append_stored_body(block, out);
  }
}

void append_coded(std::span<const Codeword> words, ByteSpan in, bool ends_stream, Bytes& out) {
  constexpr size_t kRoomForHeader = 512;
  BitWriter writer(out.extend(in.size() * kLongestWord / 8 + kRoomForHeader));
  put_block_header(words, ends_stream, writer);
  writer.put_each(in, words);
  writer.put(words[kEndOfBlock]);
  // An empty stored block brings the piece to a whole byte.
  if (!ends_stream) writer.put({.bits = 0, .length = 3});
  out.resize(writer.end() - out.data());
  if (!ends_stream) append_stored_body({}, out);
}

}  // namespace

void append_literals(ByteSpan in, size_t sample_bytes, bool ends_stream, Bytes& out) {
  const Histogram histogram = sample_histogram(in, sample_bytes);
  if (const std::vector<Codeword> words = literal_code(histogram); shortens(words, histogram)) {
    const size_t start = out.size();
    append_coded(words, in, ends_stream, out);
    if (out.size() - start <= in.size()) return;
    out.resize(start);
  }
  append_stored(in, ends_stream, out);
}

}  // namespace normbake
