// The coder of literals, and the choice between it and the libraries. Three libraries read what it writes.
#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "normbake/simd.h"
#include "pipeline/formats/deflate/deflater.h"
#include "pipeline/formats/deflate/huffman.h"
#include "pipeline/formats/deflate/literals.h"
#include "pipeline/formats/deflate/match_survey.h"
#include "tests/support/inflate.h"

namespace normbake::test {
namespace {

using Random = std::mt19937;

template <class NextByte>
std::string generate(size_t size, const NextByte& next_byte) {
  std::string text(size, '\0');
  for (char& byte : text) byte = static_cast<char>(next_byte());
  return text;
}

std::string uniform(size_t size, Random& random) {
  return generate(size, [&] { return random(); });
}

/// Small differences of either sign, as a predictor leaves them.
std::string noise(size_t size, Random& random) {
  return generate(size, [&] {
    const auto bits = random();
    return bits % 32 - bits / 32 % 32;
  });
}

/// Each value is half as common as the one before, so that words of every length occur.
std::string skewed(size_t size, Random& random) {
  return generate(size, [&] { return std::countr_zero(random()); });
}

std::string constant(size_t size, Random& random) {
  std::string text(size, static_cast<char>(random()));
  return text;
}

/// Bursts of values that a sample is likely to miss: many of the longest words in a row.
std::string bursts(size_t size, Random& random) {
  std::string text = skewed(size, random);
  for (size_t at = random() % 100; at + 20 < size; at += 20 + random() % 20'000)
    text.replace(at, 20, uniform(20, random));
  return text;
}

/// Pixels of 6 bytes out of a few hundred, as the normals of an 8-bit source are.
std::string few_pixels(size_t size, Random& random) {
  const std::string palette = uniform(size_t{6} * 500, random);
  std::string text;
  while (text.size() < size) text += palette.substr(6 * (random() % 500), 6);
  return text.substr(0, size);
}

constexpr std::array kKinds{uniform, noise, skewed, constant, bursts, few_pixels};

/// As likely to have any number of digits.
size_t any_size(Random& random) { return 1 + random() % (size_t{2} << random() % 18); }

std::string literals(std::string_view text, size_t sample_bytes) {
  Bytes out;
  append_literals(bytes_of(text), sample_bytes, true, out);
  return std::string(text_of(out.view()));
}

size_t deflated_size(std::string_view text, Compression compression) {
  return Deflater(compression).trial(bytes_of(text));
}

/// The code is complete, within its limit, and never gives the commoner symbol the longer word.
void expect_sound_code(const std::vector<uint32_t>& counts, int max_length) {
  const std::vector<Codeword> code = huffman_code(counts, max_length);
  int space = 0;
  for (size_t symbol = 0; symbol < code.size(); ++symbol) {
    ASSERT_GE(code[symbol].length, 1);
    ASSERT_LE(code[symbol].length, max_length);
    space += 1 << (max_length - code[symbol].length);
    if (counts[symbol] > counts[0]) {
      EXPECT_LE(code[symbol].length, code[0].length);
    }
  }
  EXPECT_EQ(space, 1 << max_length);
}

TEST(Huffman, GivesTheShortestCode) {
  const std::vector<uint32_t> counts{45, 13, 12, 16, 9, 5};
  std::vector<int> lengths;
  for (const Codeword& word : huffman_code(counts, 15)) lengths.push_back(word.length);
  EXPECT_EQ(lengths, (std::vector{1, 3, 3, 3, 4, 4}));
}

TEST(Huffman, LimitsTheDeepestTree) {
  std::vector<uint32_t> fibonacci{1, 1};
  while (fibonacci.size() < 47) {
    fibonacci.push_back(fibonacci.back() + fibonacci[fibonacci.size() - 2]);
    for (const int max_length : {6, 7, 15}) expect_sound_code(fibonacci, max_length);
  }
}

TEST(Huffman, GivesASoundCodeForAnyCounts) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<uint32_t> counts(2 + random() % 256);
    for (uint32_t& count : counts) count = random() % 3 == 0 ? 0 : random() >> random() % 32;
    expect_sound_code(counts, 9 + static_cast<int>(seed % 7));
  }
}

TEST(Literals, PiecesOfAnyKindAndSizeJoinIntoOneStream) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Random random(seed);
    std::string whole;
    Bytes out;
    for (auto left = 1 + random() % 4; left > 0; --left) {
      const size_t size = any_size(random);
      const std::string text = kKinds[random() % kKinds.size()](size, random);
      append_literals(bytes_of(text), any_size(random), left == 1, out);
      whole += text;
    }
    ASSERT_EQ(first_to_reject(text_of(out.view()), whole), "none") << "seed " << seed;
  }
}

TEST(Literals, CodeEveryTinySizeAndAHugeOne) {
  Random random(1);
  for (size_t size = 1; size < 300; ++size) {
    for (const auto kind : kKinds) {
      const std::string text = kind(size, random);
      ASSERT_EQ(first_to_reject(literals(text, size), text), "none") << size;
    }
  }
  const std::string huge = bursts(20 << 20, random);
  EXPECT_EQ(first_to_reject(literals(huge, 12 << 10), huge), "none");
}

TEST(Literals, CodeFibonacciCounts) {
  std::string text;
  size_t count = 1;
  size_t next = 1;
  for (char value = 0; value < 26; ++value) {
    text.append(count, value);
    count = std::exchange(next, count + next);
  }
  EXPECT_EQ(first_to_reject(literals(text, text.size()), text), "none");
}

TEST(Literals, ComeCloseToTheEntropy) {
  Random random(1);
  const std::string two_bits_a_byte = skewed(400'000, random);
  EXPECT_NEAR(static_cast<double>(literals(two_bits_a_byte, 12 << 10).size()), 100'000, 1500);
}

TEST(Literals, AreStoredWhereCodingWouldLengthenThem) {
  Random random(1);
  for (const size_t size : {65'535, 65'536, 131'070, 131'071}) {
    const size_t stored_size = size + 5 * ((size + 65'534) / 65'535);
    std::string text = uniform(size, random);
    EXPECT_EQ(literals(text, size).size(), stored_size);
    // The only run that is sampled misleads.
    text.replace(0, 48, 48, 'a');
    EXPECT_EQ(literals(text, 48).size(), stored_size);
    EXPECT_EQ(first_to_reject(literals(text, 48), text), "none");
  }
}

TEST(Literals, DoNotDependOnTheSimdTarget) {
  Random random(1);
  const std::string text = bursts(100'001, random);
  const std::string expected = literals(text, 4096);
  for (const std::string& target : simd_targets()) {
    use_simd_target(target);
    EXPECT_TRUE(literals(text, 4096) == expected) << target;
  }
  use_simd_target(simd_targets().front());
}

TEST(MatchSurvey, TellsNoiseFromRepeatsAnywhere) {
  constexpr size_t kSize = 400'000;
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::string plain = noise(kSize, random);
    EXPECT_FALSE(matches_pay(bytes_of(plain), 0.008));
    EXPECT_TRUE(matches_pay(bytes_of(few_pixels(kSize, random)), 0.008));

    constexpr size_t kPatch = kSize / 20;
    const size_t at = 30'000 + random() % (kSize - 30'000 - kPatch);
    std::string flat = plain;
    flat.replace(at, kPatch, kPatch, '\0');
    EXPECT_TRUE(matches_pay(bytes_of(flat), 0.008));
    std::string repeat = plain;
    repeat.replace(at, kPatch, plain.substr(at - kPatch - random() % 10'000, kPatch));
    EXPECT_TRUE(matches_pay(bytes_of(repeat), 0.008));
  }
}

TEST(Deflater, LeavesOnlyMatchesToTheLibraries) {
  Random random(1);
  const std::string text = noise(400'000, random);
  EXPECT_EQ(deflated_size(text, Compression::fast), literals(text, 12 << 10).size());
  EXPECT_LT(deflated_size(few_pixels(400'000, random), Compression::fast), 200'000);
  EXPECT_LT(deflated_size(constant(400'000, random), Compression::fast), 4000);
}

TEST(Deflater, SearchesEvenInNoiseWhenToldTo) {
  Random random(1);
  const std::string text = noise(400'000, random);
  EXPECT_NE(Deflater(Compression::fast, Deflater::Search::always).trial(bytes_of(text)),
            literals(text, 12 << 10).size());
}

/// Pieces of changing content, after a window that was chosen on the first.
std::string deflate_all(const std::vector<std::string>& pieces, Compression compression) {
  Deflater deflater(compression);
  deflater.choose_window(bytes_of(pieces.front()), 10 << 20);
  Bytes out;
  for (const std::string& piece : pieces) deflater.piece(bytes_of(piece), &piece == &pieces.back(), out);
  return std::string(text_of(out.view()));
}

TEST(Deflater, JoinsAllItsCoders) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<std::string> pieces(4);
    std::string whole;
    for (std::string& piece : pieces) {
      const size_t size = 1 + random() % 150'000;
      piece = kKinds[random() % kKinds.size()](size, random);
      whole += piece;
    }
    const std::string fast = deflate_all(pieces, Compression::fast);
    const std::string small = deflate_all(pieces, Compression::small);
    EXPECT_EQ(first_to_reject(fast, whole), "none");
    EXPECT_EQ(first_to_reject(small, whole), "none");
  }
}

TEST(Deflater, WritesWholeStreamsAndSmallIsNeverLarger) {
  Random random(1);
  for (const auto first_half : kKinds) {
    for (const auto second_half : kKinds) {
      std::string text = first_half(50'000, random);
      text += second_half(50'000, random);
      const auto stream_size = [&](Compression compression) {
        Bytes out;
        Deflater(compression).stream(bytes_of(text), 2, out);
        std::string result(text.size(), '\0');
        uLongf size = result.size();
        EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(result.data()), &size, reinterpret_cast<Bytef*>(out.data()),
                             out.size()),
                  Z_OK);
        EXPECT_TRUE(result == text);
        return out.size();
      };
      EXPECT_LE(stream_size(Compression::small), stream_size(Compression::fast));
    }
  }
}

}  // namespace
}  // namespace normbake::test
