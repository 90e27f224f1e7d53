// Scalar code, but compiled for each SIMD target: the newer ones bring quicker shifts.
#include "pipeline/formats/deflate/bit_writer.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/deflate/bit_writer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {

/// A word's bits at the top, and its length in the lowest 4. Such a number serves as it is for a shift, which reads
/// only the lowest 6 bits, and for a sum of lengths, which is the lowest byte of the sum.
HWY_INLINE uint64_t top_aligned(Codeword word) { return uint64_t{word.bits} << (64U - word.length) | word.length; }

/// What fits between the 4 bits that lengths spoil and the 7 that may be waiting.
constexpr uint32_t kMostBitsAtOnce = 64 - 4 - 7;

HWY_INLINE void put_top_bits(uint64_t bits, uint32_t length, BitWriter::Cursor& cursor) {
  cursor.recent = cursor.recent >> length | bits;
  cursor.count += length;
  const uint64_t waiting = cursor.recent >> (-cursor.count % 64);
  std::memcpy(cursor.next, &waiting, sizeof waiting);
  cursor.next += cursor.count / 8;
  cursor.count %= 8;
}

HWY_INLINE void put_word(uint64_t word, BitWriter::Cursor& cursor) { put_top_bits(word, word % 16, cursor); }

HWY_INLINE void put_singly(ByteSpan in, const uint64_t* table, BitWriter::Cursor& cursor) {
  for (const std::byte value : in) put_word(table[static_cast<size_t>(value)], cursor);
}

/// Joins words in groups that do not wait for each other, and stores once for each group.
void put_in_groups(ByteSpan in, std::span<const Codeword> words, BitWriter::Cursor& shared_cursor) {
  constexpr size_t kGroup = 6;
  std::array<uint64_t, 256> table{};
  for (size_t value = 0; value < table.size(); ++value) table[value] = top_aligned(words[value]);

  // A copy stays in registers; a store of bytes might alias the original.
  BitWriter::Cursor cursor = shared_cursor;
  const std::byte* group = in.data();
  const std::byte* const end = group + in.size() / kGroup * kGroup;
  for (; group != end; group += kGroup) {
    uint64_t bits = 0;
    uint64_t sum = 0;
#pragma GCC unroll 6
    for (size_t i = 0; i < kGroup; ++i) {
      const uint64_t word = table[static_cast<size_t>(group[i])];
      bits = bits >> (word % 64) | word;
      sum += word;
    }
    if (const uint32_t length = sum % 256; HWY_LIKELY(length <= kMostBitsAtOnce)) {
      put_top_bits(bits, length, cursor);
    } else {
      put_singly({group, kGroup}, table.data(), cursor);
    }
  }
  put_singly(in.last(in.size() % kGroup), table.data(), cursor);
  shared_cursor = cursor;
}

}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(put_in_groups);

void BitWriter::put(Codeword word) { HWY_STATIC_DISPATCH(put_word)(HWY_STATIC_DISPATCH(top_aligned)(word), cursor_); }

void BitWriter::put_each(ByteSpan in, std::span<const Codeword> words) {
  HWY_DYNAMIC_DISPATCH(put_in_groups)(in, words, cursor_);
}

}  // namespace normbake
#endif
