#include "pipeline/formats/memory/array_rows.h"

#include <bit>
#include <cstdlib>
#include <cstring>

namespace normbake {
namespace {

using Kind = NumberType::Kind;

const std::byte* address_of(const ArrayView& array, int x, int y) {
  return static_cast<const std::byte*>(array.data) + y * array.strides.row + x * array.strides.pixel;
}

bool is_by_column(const ArrayView& array) { return std::abs(array.strides.pixel) > std::abs(array.strides.row); }

template <class Stored, class Sample>
void copy_sample(const std::byte* from, bool is_big_endian, std::byte* to) {
  std::array<std::byte, sizeof(Stored)> bytes{};
  std::memcpy(bytes.data(), from, bytes.size());
  if (is_big_endian) std::ranges::reverse(bytes);
  const auto sample = static_cast<Sample>(std::bit_cast<Stored>(bytes));
  std::memcpy(to, &sample, sizeof(sample));
}

template <class Stored, class Sample = Stored>
void gather_as(const ArrayView& array, const Rect& area, std::byte* out) {
  const ArrayFormat format = array.format;
  const Strides from = array.strides;
  const Strides to = Strides::packed({area.size(), format.channels, {.bytes = sizeof(Sample)}});
  // An array that is stored by column is read in narrow strips, whose cache lines serve several rows.
  const int strip_width = is_by_column(array) ? 8 : area.width;
  for (int left = 0; left < area.width; left += strip_width) {
    const int width = std::min(strip_width, area.width - left);
    for (int y = 0; y < area.height; ++y) {
      for (int k = 0; k < format.channels; ++k) {
        const std::byte* source = address_of(array, area.x + left, area.y + y) + k * from.channel;
        std::byte* target = out + y * to.row + left * to.pixel + k * to.channel;
        for (int x = 0; x < width; ++x)
          copy_sample<Stored, Sample>(source + x * from.pixel, format.type.is_big_endian, target + x * to.pixel);
      }
    }
  }
}

struct Reading {
  Kind kind;
  int bytes;
  SampleType as;
  void (*gather)(const ArrayView&, const Rect&, std::byte*);
};

constexpr std::array kReadings{
    Reading{Kind::boolean, 1, SampleType::u8, gather_as<uint8_t, bool>},
    Reading{Kind::unsigned_integer, 1, SampleType::u8, gather_as<uint8_t>},
    Reading{Kind::unsigned_integer, 2, SampleType::u16, gather_as<uint16_t>},
    Reading{Kind::unsigned_integer, 4, SampleType::u32, gather_as<uint32_t>},
    Reading{Kind::unsigned_integer, 8, SampleType::f64, gather_as<uint64_t, double>},
    Reading{Kind::signed_integer, 1, SampleType::i8, gather_as<uint8_t>},
    Reading{Kind::signed_integer, 2, SampleType::i16, gather_as<uint16_t>},
    Reading{Kind::signed_integer, 4, SampleType::i32, gather_as<uint32_t>},
    Reading{Kind::signed_integer, 8, SampleType::f64, gather_as<int64_t, double>},
    Reading{Kind::floating, 2, SampleType::f16, gather_as<uint16_t>},
    Reading{Kind::floating, 4, SampleType::f32, gather_as<uint32_t>},
    Reading{Kind::floating, 8, SampleType::f64, gather_as<uint64_t>},
    Reading{Kind::floating, sizeof(long double), SampleType::f64, gather_as<long double, double>},
};

const Reading* find_reading(const NumberType& type) {
  const auto* found = std::ranges::find_if(
      kReadings, [&](const Reading& reading) { return reading.kind == type.kind && reading.bytes == type.bytes; });
  return found == kReadings.end() ? nullptr : found;
}

bool can_be_read_in_place(const ArrayView& array) {
  const NumberType& type = array.format.type;
  const bool is_sample = type.kind != Kind::boolean && !type.is_big_endian && type.bytes <= 8 &&
                         (type.bytes < 8 || type.kind == Kind::floating);
  const Strides packed = Strides::packed(array.format);
  const bool is_packed =
      array.strides.pixel == packed.pixel && (array.format.channels == 1 || array.strides.channel == packed.channel);
  const bool is_aligned =
      reinterpret_cast<uintptr_t>(array.data) % type.bytes == 0 && array.strides.row % type.bytes == 0;
  return is_sample && is_packed && is_aligned;
}

}  // namespace

std::optional<SampleType> sample_type_of(const NumberType& type) {
  const Reading* reading = find_reading(type);
  return reading != nullptr ? std::optional(reading->as) : std::nullopt;
}

void gather(const ArrayView& array, const Rect& area, std::byte* out) {
  find_reading(array.format.type)->gather(array, area, out);
}

ArrayRows::ArrayRows(const ArrayView& array)
    : array_(array),
      pixel_bytes_(static_cast<size_t>(array.format.channels) * sample_bytes(find_reading(array.format.type)->as)),
      is_in_place_(can_be_read_in_place(array)) {}

const std::byte* ArrayRows::pixels(int x, int y, int count) {
  if (is_in_place_) return address_of(array_, x, y);
  const Rect wanted{x, y, count, 1};
  if (wanted.clipped(held_) != wanted) {
    const int rows = is_by_column(array_) ? 16 : 1;
    held_ = Rect{x, y / rows * rows, count, rows}.clipped(Rect::of(array_.format.size));
    copy_.resize(held_.size().pixels() * pixel_bytes_);
    gather(array_, held_, copy_.data());
  }
  return copy_.data() + (static_cast<size_t>(y - held_.y) * held_.width + (x - held_.x)) * pixel_bytes_;
}

}  // namespace normbake
