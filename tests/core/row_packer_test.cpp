#include "core/pack/row_packer.h"

#include <cmath>
#include <cstring>
#include <random>

#include "core/maps/map.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

Packing rgb(const VectorFormat& format, Depth depth = Depth::u16) {
  return padded(vector_packing(kNormalPlane, format, depth), std::array{kRgb});
}

Packing rgb_with_alpha(const Plane& plane, Depth depth) {
  Packing packing = rgb({}, depth);
  packing.add_alpha({.plane = &plane});
  return packing;
}

template <class Sample>
std::vector<Sample> pack(const std::vector<Vector>& vectors, const Packing& packing, float value = 0.25F,
                         const MapSettings& settings = {}) {
  const int width = static_cast<int>(vectors.size());
  const NormalBuffer buffer(width);
  const std::vector<float> values(width + kRowSlack, value);
  for (int i = 0; i < width; ++i) {
    buffer.x()[i] = static_cast<float>(vectors[i][0]);
    buffer.y()[i] = static_cast<float>(vectors[i][1]);
    buffer.z()[i] = static_cast<float>(vectors[i][2]);
    buffer.mask()[i] = 0.5F;
  }
  return on_every_target([&] {
    std::vector<Sample> samples(width * packing.channel_count() + kPackSlack / sizeof(Sample));
    const KernelRowAdapter adapter({}, width);
    PlaneRow row = adapter.planes_of(buffer.row(values.data()));
    MapMaker maker(settings, width);
    maker.provide(packing.planes(), row);
    RowPacker(packing, width).pack(row, reinterpret_cast<std::byte*>(samples.data()));
    samples.resize(static_cast<size_t>(width) * packing.channel_count());
    return samples;
  });
}

std::vector<float> pack_signed(const Vector& vector, VectorFormat format) {
  format.range = Range::signed_unit;
  return pack<float>({vector}, rgb(format, Depth::f32));
}

using Codes = std::vector<uint16_t>;
using Floats = std::vector<float>;
constexpr Vector kFlat{0, 0, 1};

TEST(RowPacker, FlatIsTheMiddleCodeInEitherConvention) {
  for (const Convention convention : {Convention::opengl, Convention::directx}) {
    EXPECT_EQ(pack<uint8_t>({kFlat}, rgb({convention}, Depth::u8)), (std::vector<uint8_t>{128, 128, 255}));
    EXPECT_EQ(pack<uint16_t>({kFlat}, rgb({convention})), (Codes{32768, 32768, 65535}));
  }
}

TEST(RowPacker, ConventionUpAndSwizzleApplyInThatOrder) {
  const Vector v{0.25, 0.5, 0.75};
  EXPECT_EQ(pack_signed(v, {Convention::directx}), (Floats{0.25, -0.5, 0.75}));
  EXPECT_EQ(pack_signed(v, {.up = UpAxis::y}), (Floats{0.25, 0.75, -0.5}));
  EXPECT_EQ(pack_signed(v, {.up = UpAxis::x}), (Floats{0.75, 0.5, -0.25}));
  EXPECT_EQ(pack_signed(v, {Convention::directx, UpAxis::y, {{{2, true}, {0}, {1}}}}), (Floats{-0.5, 0.25, 0.75}));
}

TEST(RowPacker, TwoValueEncodingsFollowTheirFormulas) {
  EXPECT_EQ(pack_signed({0.25, -0.5, 0.25}, {.encoding = Encoding::xy}), (Floats{0.25, -0.5, 0}));
  EXPECT_EQ(pack_signed({0.5, -1, 0.5}, {.encoding = Encoding::octahedral}), (Floats{0.25, -0.5, 0}));
  EXPECT_EQ(pack_signed({0.5, -1, -0.5}, {.encoding = Encoding::octahedral}), (Floats{0.5, -0.75, 0}));
  EXPECT_EQ(pack_signed({0.5, -1, 0.5}, {.encoding = Encoding::hemi_octahedral}), (Floats{-0.25, 0.75, 0}));
  EXPECT_EQ(pack<uint16_t>({kFlat}, rgb({.encoding = Encoding::xy})), (Codes{32768, 32768, 0}));
}

TEST(RowPacker, DecodingUndoesEveryFormat) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  for (const Encoding encoding : {Encoding::xyz, Encoding::xy, Encoding::octahedral, Encoding::hemi_octahedral}) {
    const bool whole_sphere = encoding == Encoding::xyz || encoding == Encoding::octahedral;
    const VectorFormat format{
        Convention::directx, whole_sphere ? UpAxis::y : UpAxis::z, {{{1, true}, {0}, {2}}}, encoding};
    std::vector<Vector> vectors(333);
    for (Vector& v : vectors)
      v = unit({normal(random), normal(random), whole_sphere ? normal(random) : 0.5 + std::abs(normal(random))});
    const Floats stored = pack<float>(vectors, rgb(format, Depth::f32));
    std::array<std::vector<double>, 3> rows;
    for (size_t i = 0; i < stored.size(); ++i) rows[i % 3].push_back(stored[i]);
    format.decode(rows);
    for (size_t i = 0; i < vectors.size(); ++i)
      ASSERT_LT(degrees_between({rows[0][i], rows[1][i], rows[2][i]}, vectors[i]), 1e-3);
  }
}

TEST(RowPacker, HalvesAreRoundedToNearestEven) {
  const auto value_of = [](int code) {
    return code < 1024 ? std::ldexp(code, -24) : std::ldexp(1024 + code % 1024, code / 1024 - 25);
  };
  std::vector<Vector> vectors;
  for (int code = 0; code < 0x3c00; ++code) {
    const auto tie = static_cast<float>((value_of(code) + value_of(code + 1)) / 2);
    vectors.push_back({std::nextafter(tie, 0.0F), tie, -std::nextafter(tie, 2.0F)});
  }
  const Codes codes = pack<uint16_t>(vectors, rgb({.range = Range::signed_unit}, Depth::f16));
  for (size_t code = 0; code < vectors.size(); ++code) {
    ASSERT_EQ(codes[3 * code], code);
    ASSERT_EQ(codes[3 * code + 1], code + code % 2);
    ASSERT_EQ(codes[3 * code + 2], 0x8000 + code + 1);
  }
}

TEST(RowPacker, SampleOrders) {
  const std::vector<Vector> two{{1, 0, -1}, {-1, 1, 0}};
  Packing packing = rgb({});
  packing.order = SampleOrder::interleaved_big_endian;
  EXPECT_EQ(pack<uint16_t>(two, packing), (Codes{65535, 0x80, 0, 0, 65535, 0x80}));
  packing.order = SampleOrder::by_channel;
  EXPECT_EQ(pack<uint16_t>(two, packing), (Codes{65535, 0, 32768, 65535, 0, 32768}));
  packing.order = SampleOrder::by_channel_reversed;
  EXPECT_EQ(pack<uint16_t>(two, padded(packing, std::array{kRgba})),
            (Codes{65535, 65535, 0, 32768, 32768, 65535, 65535, 0}));
}

TEST(RowPacker, PaddingRepeatsGreyAndKeepsAlphaLast) {
  Packing packing = plain_packing(kValuePlane, Depth::f32);
  EXPECT_EQ(pack<float>({kFlat}, padded(packing, std::array{kRg, kRgba})), (Floats{0.25, 0.25, 0.25, 1}));
  packing.add_alpha({.plane = &kMaskPlane});
  EXPECT_EQ(pack<float>({kFlat}, padded(packing, std::array{kGrey, kRgb, kRgba})), (Floats{0.25, 0.25, 0.25, 0.5}));
  EXPECT_THROW((void)padded(packing, std::array{kGrey, kRgb}), Error);
}

TEST(RowPacker, AlphaIsStraightAndHeightsMustFit) {
  EXPECT_EQ(pack<uint16_t>({kFlat}, rgb_with_alpha(kMaskPlane, Depth::u16)), (Codes{32768, 32768, 65535, 32768}));
  const Plane& height = find_map({.name = "height"})->plane;
  const Packing packing = rgb_with_alpha(height, Depth::u16);
  const MapSettings from_codes{.height = {1.0 / 65535, 0}};
  for (const float code : {0.0F, 1.0F, 40001.0F, 65535.0F})
    EXPECT_EQ(pack<uint16_t>({kFlat}, packing, code, from_codes)[3], code);
  EXPECT_EQ(pack<uint16_t>({kFlat}, packing, std::nanf(""), from_codes)[3], 0);
  EXPECT_THROW(pack<uint16_t>({kFlat}, packing, 65600, from_codes), DoesNotFit);
  EXPECT_THROW(pack<uint16_t>({kFlat}, rgb_with_alpha(height, Depth::f16), 1e5), DoesNotFit);
  EXPECT_EQ(pack<float>({kFlat}, rgb_with_alpha(height, Depth::f32), -8848)[3], -8848);
}

TEST(Samples, EqualChannelsGiveExactlyThatValue) {
  std::vector<uint16_t> pixels;
  for (int code = 0; code < 65536; ++code) pixels.insert(pixels.end(), 3, static_cast<uint16_t>(code));
  pixels.insert(pixels.end(), {10000, 0, 0, 0, 10000, 0, 0, 0, 10000});
  const auto values = on_every_target([&] {
    std::vector<double> out(pixels.size() / 3);
    read_samples(reinterpret_cast<const std::byte*>(pixels.data()), {SampleType::u16, 3, ChannelMix::luma, {0, 1, 2}},
                 out);
    return out;
  });
  for (int code = 0; code < 65536; ++code) ASSERT_EQ(values[code], code);
  EXPECT_NEAR(values[65536], 2126, 1e-9);
  EXPECT_NEAR(values[65537], 7152, 1e-9);
  EXPECT_NEAR(values[65538], 722, 1e-9);
}

TEST(Samples, HalvesWidenExactly) {
  const std::array<uint16_t, 5> halves{0x3c00, 0xc100, 0x0001, 0x7bff, 0x7c00};
  std::array<double, 5> values{};
  read_samples(reinterpret_cast<const std::byte*>(halves.data()), {SampleType::f16}, values);
  EXPECT_EQ((std::array{values[0], values[1], values[2], values[3]}), (std::array{1.0, -2.5, 0x1p-24, 65504.0}));
  EXPECT_TRUE(std::isnan(values[4]));
}

}  // namespace
}  // namespace normbake::test
