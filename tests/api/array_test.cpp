// The Python tests try the rules. These reach each way through memory, also under the sanitizers.
#include "normbake/array.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

namespace normbake::test {
namespace {

using Kind = NumberType::Kind;

constexpr Size kSize{37, 300};

double height_at(int x, int y) { return std::round(50 + 40 * std::sin(x / 5.0) * std::cos(y / 7.0)); }

/// Exactly as many bytes as its samples need.
struct Array {
  std::vector<std::byte> bytes;
  ArrayView view;
};

template <class T>
Array heights_as(Kind kind, bool is_big_endian = false, bool is_by_column = false, Rect area = Rect::of(kSize)) {
  constexpr ptrdiff_t kBytes = sizeof(T);
  const ArrayFormat format{.size = area.size(), .type = {kind, kBytes, is_big_endian}};
  const Strides strides = is_by_column ? Strides{kBytes, area.height * kBytes} : Strides::packed(format);
  Array array{.bytes = std::vector<std::byte>(area.size().pixels() * kBytes)};
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const auto sample = static_cast<T>(height_at(area.x + x, area.y + y));
      std::byte* place = &array.bytes[y * strides.row + x * strides.pixel];
      std::memcpy(place, &sample, kBytes);
      if (is_big_endian) std::reverse(place, place + kBytes);
    }
  }
  array.view = {array.bytes.data(), format, strides};
  return array;
}

std::vector<float> baked(const ArrayInput& input, Options options = {}) {
  options.insert({{"values", "stored"}, {"pixel_size", 3}});
  std::vector<float> result;
  bake_array("planar", input, options, [&](const ArrayFormat& format) {
    result.resize(format.size.pixels() * format.channels);
    return ArrayTarget{result.data(), Strides::packed(format)};
  });
  return result;
}

TEST(Arrays, EveryTypeAndLayoutGivesTheSameNormals) {
  const std::vector<float> expected = baked({heights_as<float>(Kind::floating).view});
  for (const bool big : {false, true}) {
    for (const bool by_column : {false, true}) {
      EXPECT_EQ(baked({heights_as<int8_t>(Kind::signed_integer, big, by_column).view}), expected);
      EXPECT_EQ(baked({heights_as<uint16_t>(Kind::unsigned_integer, big, by_column).view}), expected);
      EXPECT_EQ(baked({heights_as<int64_t>(Kind::signed_integer, big, by_column).view}), expected);
      EXPECT_EQ(baked({heights_as<double>(Kind::floating, big, by_column).view}), expected);
      EXPECT_EQ(baked({heights_as<long double>(Kind::floating, big, by_column).view}), expected);
    }
  }
}

TEST(Arrays, ATargetMayRunBackwards) {
  const Array heights = heights_as<float>(Kind::floating);
  std::vector<float> result(kSize.pixels() * 3);
  bake_array("planar", {heights.view}, {{"pixel_size", 3}}, [&](const ArrayFormat& format) {
    const Strides forwards = Strides::packed(format);
    return ArrayTarget{&result.back(), {-forwards.row, -forwards.pixel, -forwards.channel}};
  });
  std::ranges::reverse(result);
  EXPECT_EQ(result, baked({heights.view}));
}

TEST(Arrays, AMaskVoidsItsPixels) {
  std::vector<uint8_t> column(kSize.height);
  column[5] = 1;
  const ArrayView mask{column.data(), {.size = kSize, .type = {Kind::boolean, 1}}, {.row = 1, .pixel = 0}};
  const std::vector<float> slopes = baked({heights_as<float>(Kind::floating).view, mask}, {{"map", "slope"}});
  for (size_t i = 0; i < slopes.size(); ++i) ASSERT_EQ(std::isnan(slopes[i]), i / kSize.width == 5) << i;
}

TEST(Arrays, APieceEqualsTheWholeBeyondItsHalo) {
  const Options options{{"map", "occlusion"}, {"occlusion_radius", 12}, {"blur", 4}, {"amplitude", "1%"}};
  const ptrdiff_t margin = ptrdiff_t{halo("planar", options)} * kSize.width;
  const Rect area{0, 33, kSize.width, 250};
  const std::vector<float> whole = baked({heights_as<float>(Kind::floating).view}, options);
  const Array part = heights_as<float>(Kind::floating, false, false, area);
  const std::vector<float> piece = baked({.samples = part.view, .placement = Placement{0, area.y, kSize}}, options);
  ASSERT_GT(std::ssize(piece), 2 * margin);
  EXPECT_TRUE(std::equal(piece.begin() + margin, piece.end() - margin,
                         whole.begin() + ptrdiff_t{area.y} * kSize.width + margin));
}

TEST(Arrays, AnUnknownTypeIsRefused) {
  Array heights = heights_as<float>(Kind::floating);
  heights.view.format.type.bytes = 3;
  EXPECT_THAT([&] { baked({heights.view}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("3 bytes")));
}

}  // namespace
}  // namespace normbake::test
