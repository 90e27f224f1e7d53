#include "core/blocks/bc5.h"

#include <cmath>

#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

constexpr int kBlocks = 37;
constexpr Size kPadded{4 * kBlocks + kRowSlack, 4};

/// Encodes the field as red and its complement as green, and returns each block's largest error in codes.
std::vector<double> block_errors(const Field& red) {
  const Field green = Field::of(kPadded, [&](int x, int y) { return 1 - red.values[red.index(x, y)]; });
  const auto rows = [](const Field& field) {
    return BlockRows{field.view().row(0), field.view().row(1), field.view().row(2), field.view().row(3)};
  };
  const auto bytes = on_every_target([&] {
    std::vector<std::byte> blocks(size_t{kBlocks} * kBc5BlockBytes);
    encode_bc5(rows(red), rows(green), kBlocks, blocks.data());
    return blocks;
  });
  std::vector<double> errors(kBlocks);
  for (int half = 0; half < 2 * kBlocks; ++half) {
    const std::array<float, 16> decoded = decode_bc5_channel(&bytes[size_t{8} * half]);
    const Field& source = half % 2 == 0 ? red : green;
    for (int i = 0; i < 16; ++i) {
      errors[half / 2] = std::max(
          errors[half / 2], 255.0 * std::abs(decoded[i] - source.values[source.index(half / 2 * 4 + i % 4, i / 4)]));
    }
  }
  return errors;
}

TEST(Bc5, DecodesBothPalettesOfTheFormat) {
  // The first eight texels have the indices 0 to 7.
  std::array<uint8_t, 8> block{210, 70, 0x88, 0xc6, 0xfa, 0, 0, 0};
  const auto expect = [&](const std::array<int, 8>& codes) {
    const auto values = decode_bc5_channel(reinterpret_cast<const std::byte*>(block.data()));
    for (size_t i = 0; i < codes.size(); ++i) EXPECT_NEAR(values[i] * 255, codes[i], 1e-3);
  };
  expect({210, 70, 190, 170, 150, 130, 110, 90});
  std::swap(block[0], block[1]);
  expect({70, 210, 98, 126, 154, 182, 0, 255});
}

TEST(Bc5, AConstantBlockGetsTheNearestCode) {
  for (const double error :
       block_errors(Field::of(kPadded, [](int x, int) { return std::floor(x / 4.0) / (kBlocks - 1); })))
    EXPECT_LE(error, 0.5001);
  const std::vector<float> flat(4 + kRowSlack, 0.5F);
  const BlockRows rows{flat.data(), flat.data(), flat.data(), flat.data()};
  std::array<std::byte, kBc5BlockBytes> block{};
  encode_bc5(rows, rows, 1, block.data());
  for (const float value : decode_bc5_channel(block.data())) EXPECT_FLOAT_EQ(value * 255, 128);
}

TEST(Bc5, ABlockThatThePaletteHoldsIsExact) {
  for (const double error : block_errors(Field::of(
           kPadded, [](int x, int y) { return (10 + 4 * std::floor(x / 4.0) + 9 * ((x % 4 + 4 * y) % 8)) / 255; }))) {
    EXPECT_LT(error, 1e-3);
  }
}

TEST(Bc5, NoiseStaysWithinAStepOfThePalette) {
  for (const double range : {1.0, 0.1, 0.004}) {
    const Field noise = Field::noise(kPadded, 1);
    const Field scaled =
        Field::of(kPadded, [&](int x, int y) { return 0.5 + range * (noise.values[noise.index(x, y)] - 0.5); });
    for (const double error : block_errors(scaled)) EXPECT_LT(error, 255 * range / 7 + 0.3);
  }
}

}  // namespace
}  // namespace normbake::test
