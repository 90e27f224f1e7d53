#include "pipeline/formats/memory/array_image.h"

#include <fmt/core.h>

#include "pipeline/formats/memory/array_rows.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

class ArrayDecoder final : public Decoder {
 public:
  explicit ArrayDecoder(const ArrayImage& image) : image_(image) {
    const ArrayFormat& format = image.samples.format;
    layout_ = {.size = image.placement.surface,
               .type = sample_type_of(format.type).value(),
               .channels = format.channels,
               .block = {image.placement.surface.width, 1}};
  }

  [[nodiscard]] Metadata metadata() const override {
    Metadata metadata{.format = "memory", .channel_names = usual_channel_names(layout_.channels)};
    if (image_.samples.format.type.kind == NumberType::Kind::boolean) metadata.max_value = 1;
    if (image_.mask) metadata.nodata = kNodata;
    return metadata;
  }

  void read(const Rect& area, std::byte* out) override {
    if (area.clipped(image_.area()) != area) throw Error("a piece of a surface cannot be surveyed");
    const Rect own = area.moved(-image_.placement.x, -image_.placement.y);
    gather(image_.samples, own, out);
    if (image_.mask && is_float(layout_.type)) void_masked(own, out);
  }

 private:
  /// A float with every bit set is a NaN.
  void void_masked(const Rect& area, std::byte* pixel) const {
    std::vector<std::byte> mask(area.size().pixels());
    gather(image_.mask.value(), area, mask.data());
    for (const std::byte is_masked : mask) {
      if (is_masked != std::byte{0}) std::fill_n(pixel, layout_.pixel_bytes(), std::byte{0xff});
      pixel += layout_.pixel_bytes();
    }
  }

  ArrayImage image_;
};

class ArrayReader final : public RowReader {
 public:
  ArrayReader(const ArrayImage& image, const SampleRecipe& recipe)
      : area_(image.area()), cancel_(image.cancel), recipe_(recipe), samples_(image.samples) {
    if (image.mask) mask_.emplace(*image.mask);
  }

  void read(int x, int y, std::span<double> out) override {
    cancel_.check();
    const Rect wanted{x, y, static_cast<int>(out.size()), 1};
    const Rect given = wanted.clipped(area_);
    if (given != wanted) std::ranges::fill(out, kNodata);
    if (!given.empty()) read_own(given.x - area_.x, y - area_.y, out.subspan(given.x - x, given.width));
  }

 private:
  void read_own(int x, int y, std::span<double> out) {
    const auto count = static_cast<int>(out.size());
    read_samples(samples_.pixels(x, y, count), recipe_, out);
    if (!mask_) return;
    const std::byte* is_masked = mask_->pixels(x, y, count);
    for (int i = 0; i < count; ++i) out[i] = is_masked[i] != std::byte{0} ? kNodata : out[i];
  }

  Rect area_;
  Cancel cancel_;
  const SampleRecipe& recipe_;
  ArrayRows samples_;
  std::optional<ArrayRows> mask_;
};

void check_samples(const std::string& name, const ArrayFormat& format) {
  if (format.channels < 1 || format.channels > 4) {
    throw Error(name, fmt::format("it has {} channels; give rows, columns and one to four channels, in this order",
                                  format.channels));
  }
  if (!sample_type_of(format.type))
    throw Error(name, fmt::format("no such numbers have {} bytes; convert them to floats", format.type.bytes));
}

void check_lies_on(const std::string& name, const ArrayFormat& format, Size size) {
  if (format.size == size && format.channels == 1) return;
  throw Error(name, fmt::format("it is {}x{} with {} channels; give one value for each of the input's {}x{} pixels",
                                format.size.width, format.size.height, format.channels, size.width, size.height));
}

Placement checked_placement(const std::string& name, const std::optional<Placement>& given, Size size) {
  const Placement own{.surface = checked_size(name, size.width, size.height)};
  if (!given) return own;
  const Size surface = checked_size("(the surface)", given->surface.width, given->surface.height);
  const bool fits = given->x >= 0 && given->x <= surface.width - size.width && given->y >= 0 &&
                    given->y <= surface.height - size.height;
  if (fits) return *given;
  throw Error(name, fmt::format("its {} rows and {} columns from row {} and column {} leave the surface of {} rows and "
                                "{} columns; check 'origin' and 'shape', and add no border beyond the surface",
                                size.height, size.width, given->y, given->x, surface.height, surface.width));
}

}  // namespace

std::unique_ptr<Decoder> ArrayImage::operator()(const Path& /*name*/) const {
  return std::make_unique<ArrayDecoder>(*this);
}

ImageFile open_array(const std::string& name, const ArrayInput& input, Cancel cancel) {
  const ArrayView& samples = input.samples.value();
  const Size size = samples.format.size;
  check_samples(name, samples.format);
  ArrayImage array{.samples = samples,
                   .mask = input.mask,
                   .placement = checked_placement(name, input.placement, size),
                   .cancel = cancel};
  if (input.mask) {
    check_lies_on("(the mask)", input.mask->format, size);
    const NumberType& type = input.mask->format.type;
    if (type.kind != NumberType::Kind::boolean || type.bytes != 1) throw Error("(the mask)", "give it as booleans");
  }
  if (input.roughness) {
    check_lies_on("(the roughness)", input.roughness->format, size);
    const ArrayInput roughness{.samples = input.roughness, .placement = input.placement};
    array.roughness = std::make_shared<ImageFile>(open_array("(the roughness)", roughness, cancel));
  }
  ImageFile image{.path = name};
  read_header(array, image);
  image.block = cache_block(image.layout);
  return image;
}

const ArrayImage* array_of(const ImageFile& image) { return image.opener.target<ArrayImage>(); }

std::unique_ptr<RowReader> array_reader(const ArrayImage& image, const SampleRecipe& recipe) {
  return std::make_unique<ArrayReader>(image, recipe);
}

}  // namespace normbake
