#include <cmath>
#include <numeric>

#include "core/blocks/bc3_colors.h"
#include "core/blocks/bc4.h"
#include "core/blocks/eac.h"
#include "core/blocks/eac_palettes.h"
#include "core/samples.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

constexpr int kBlocks = 37;

/// An encoder of one channel, and its decoder.
struct Codec {
  void (*encode)(const BlockRows&, int, std::byte*, size_t);
  BlockValues (*decode)(const std::byte*);
};

constexpr Codec kBc4{encode_bc4, decode_bc4};
constexpr Codec kEac{encode_eac, decode_eac};
constexpr Codec kBc3Green{encode_bc3_green, [](const std::byte* block) { return decode_bc3_colors(block)[1]; }};

/// A row of blocks with the slack that encoders may read. `value` gets the block's number and the texel's.
template <class Value>
Field row_of_blocks(int blocks, const Value& value) {
  return Field::of({4 * blocks + kRowSlack, 4},
                   [&](int x, int y) { return x < 4 * blocks ? value(x / 4, 4 * y + x % 4) : kNodata; });
}

/// Noise of this range around one half.
Field noise_blocks(int blocks, double range) {
  const Field noise = Field::noise({16, blocks}, 1);
  return row_of_blocks(blocks,
                       [&](int block, int texel) { return 0.5 + range * (noise.values[16 * block + texel] - 0.5); });
}

/// Encodes on every target, with gaps between the blocks, and returns each texel's error in 8-bit codes.
std::vector<double> errors_of(const Codec& codec, const Field& field) {
  constexpr size_t kStride = 16;
  constexpr std::byte kUntouched{0x5a};
  const int blocks = (field.size.width - kRowSlack) / 4;
  const BlockRows rows{field.view().row(0), field.view().row(1), field.view().row(2), field.view().row(3)};
  const auto bytes = on_every_target([&] {
    std::vector<std::byte> out(blocks * kStride, kUntouched);
    codec.encode(rows, blocks, out.data(), kStride);
    return out;
  });
  std::vector<double> errors;
  for (int block = 0; block < blocks; ++block) {
    EXPECT_EQ(bytes[block * kStride + 8], kUntouched);
    const BlockValues decoded = codec.decode(&bytes[block * kStride]);
    for (int i = 0; i < 16; ++i) errors.push_back(255.0 * std::abs(decoded[i] - rows[i / 4][4 * block + i % 4]));
  }
  return errors;
}

double worst_error(const Codec& codec, const Field& field) { return std::ranges::max(errors_of(codec, field)); }

double total_error(const Codec& codec, const Field& field) {
  const std::vector<double> errors = errors_of(codec, field);
  return std::accumulate(errors.begin(), errors.end(), 0.0);
}

/// From 0 to 1.
Field constant_blocks(int blocks) {
  return row_of_blocks(blocks, [&](int block, int) { return block / (blocks - 1.0); });
}

TEST(Bc4, DecodesBothPalettesOfTheFormat) {
  // The first eight texels have the indices 0 to 7.
  std::array<uint8_t, 8> block{210, 70, 0x88, 0xc6, 0xfa, 0, 0, 0};
  const auto expect = [&](const std::array<int, 8>& codes) {
    const BlockValues values = decode_bc4(reinterpret_cast<const std::byte*>(block.data()));
    for (size_t i = 0; i < codes.size(); ++i) EXPECT_NEAR(values[i] * 255, codes[i], 1e-3);
  };
  expect({210, 70, 190, 170, 150, 130, 110, 90});
  std::swap(block[0], block[1]);
  expect({70, 210, 98, 126, 154, 182, 0, 255});
}

TEST(Bc4, AConstantBlockGetsTheNearestCode) {
  EXPECT_LE(worst_error(kBc4, constant_blocks(kBlocks)), 0.5001);
  const std::vector<float> flat(4 + kRowSlack, 0.5F);
  std::array<std::byte, kBc4BlockBytes> block{};
  encode_bc4({flat.data(), flat.data(), flat.data(), flat.data()}, 1, block.data(), block.size());
  for (const float value : decode_bc4(block.data())) EXPECT_FLOAT_EQ(value * 255, 128);
}

TEST(Bc4, ABlockThatThePaletteHoldsIsExact) {
  const auto ramp = [](int block, int texel) { return (10 + 4 * block + 9 * (texel % 8)) / 255.0; };
  EXPECT_LT(worst_error(kBc4, row_of_blocks(kBlocks, ramp)), 1e-3);
}

TEST(Bc4, NoiseStaysWithinAStepOfThePalette) {
  for (const double range : {1.0, 0.1, 0.004}) {
    EXPECT_LT(worst_error(kBc4, noise_blocks(kBlocks, range)), 255 * range / 7 + 0.3);
  }
}

TEST(Bc3Green, AConstantBlockUsesTheInnerSteps) {
  // The ends alone would be up to 2.5 codes off, which tilts level ground by a degree.
  // Neighbouring ends are at most 5 codes apart, with three steps between them.
  EXPECT_LT(worst_error(kBc3Green, constant_blocks(1001)), 5.0 / 3 / 2);
  EXPECT_LE(worst_error(kBc3Green, row_of_blocks(1, [](int, int) { return 0.5; })), 0.5001);
  EXPECT_EQ(worst_error(kBc3Green, constant_blocks(2)), 0);
}

TEST(Bc3Green, NoiseStaysWithinAStepOfThePalette) {
  for (const double range : {1.0, 0.1, 0.004}) {
    EXPECT_LT(worst_error(kBc3Green, noise_blocks(kBlocks, range)), 255 * range / 3 + 1);
  }
}

TEST(Eac, AConstantBlockKeepsItsElevenBits) { EXPECT_LT(worst_error(kEac, constant_blocks(2048)), 1e-3); }

TEST(Eac, BlocksOfZeroAndOneAreExact) {
  const auto pattern = [](int block, int texel) { return texel <= block ? 1.0 : 0.0; };
  EXPECT_EQ(worst_error(kEac, row_of_blocks(16, pattern)), 0);
}

TEST(Eac, NoiseStaysWithinAStepOfThePalette) {
  for (const double range : {1.0, 0.1, 0.004}) {
    EXPECT_LT(worst_error(kEac, noise_blocks(kBlocks, range)), 255 * range / 5 + 0.1);
  }
}

/// The least sum of errors, in 8-bit codes, that any of the format's palettes has for a block.
double least_eac_error(const Field& field, int block) {
  double least = 1e9;
  for (int header = 0; header < 1 << 16; ++header) {
    const int middle = 8 * (header >> 8) + 4;
    const int scale = std::max(1, 8 * ((header >> 4) & 15));
    double sum = 0;
    for (int i = 0; i < 16 && sum < least; ++i) {
      const double code = kEacLargestCode * field.view().row(i / 4)[4 * block + i % 4];
      double error = 1e9;
      for (const int modifier : kEacModifiers[header & 15]) {
        error = std::min(error, std::abs(middle + scale * modifier - code));
        error = std::min(error, std::abs(middle - scale * (modifier + 1) - code));
      }
      sum += error;
    }
    least = std::min(least, sum);
  }
  return least * 255 / kEacLargestCode;
}

TEST(Eac, ComesCloseToASearchThroughAllPalettes) {
  constexpr int kFew = 12;
  for (const double range : {0.5, 0.1, 0.03, 0.008}) {
    const Field noise = noise_blocks(kFew, range);
    double least = 0;
    for (int block = 0; block < kFew; ++block) least += least_eac_error(noise, block);
    EXPECT_LT(total_error(kEac, noise), 1.08 * least) << range;
  }
}

}  // namespace
}  // namespace normbake::test
