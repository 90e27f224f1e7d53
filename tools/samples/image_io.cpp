#include "tools/samples/image_io.h"

#include <OpenImageIO/imageio.h>

#include <cmath>
#include <fstream>
#include <stdexcept>

namespace normbake::samples {
namespace {

void make_folder_for(const std::filesystem::path& path) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
}

}  // namespace

Image Image::cut(const Rect& area) const {
  Image part{area.size(), channels, {}, type, tile, channel_names, attributes};
  for (int y = area.y; y < area.bottom(); ++y) {
    const float* row = &samples[(static_cast<size_t>(y) * size.width + area.x) * channels];
    part.samples.insert(part.samples.end(), row, row + static_cast<size_t>(area.width) * channels);
  }
  return part;
}

void write_image(const std::filesystem::path& path, const Image& image) {
  make_folder_for(path);
  OIIO::ImageSpec spec(image.size.width, image.size.height, image.channels, OIIO::TypeDesc(image.type));
  spec.tile_width = spec.tile_height = image.tile;
  if (!image.channel_names.empty()) spec.channelnames = image.channel_names;
  spec["oiio:UnassociatedAlpha"] = 1;
  for (const auto& [name, value] : image.attributes) {
    if (OIIO::Strutil::string_is<int>(value)) {
      spec[name] = std::stoi(value);
    } else {
      spec[name] = value;
    }
  }
  const auto output = OIIO::ImageOutput::create(path.string());
  if (!output || !output->open(path.string(), spec) ||
      !output->write_image(OIIO::TypeDesc::FLOAT, image.samples.data()) || !output->close()) {
    throw std::runtime_error(path.string() + ": " + (output ? output->geterror() : OIIO::geterror()));
  }
}

Image read_image(const std::filesystem::path& path, int mip_level) {
  OIIO::ImageSpec config;
  config["oiio:UnassociatedAlpha"] = 1;
  const auto input = OIIO::ImageInput::open(path.string(), &config);
  if (!input || !input->seek_subimage(0, mip_level)) throw std::runtime_error(path.string() + ": " + OIIO::geterror());
  const OIIO::ImageSpec spec = input->spec();
  Image image{{spec.width, spec.height}, spec.nchannels,  std::vector<float>(spec.image_pixels() * spec.nchannels),
              spec.format.c_str(),       spec.tile_width, spec.channelnames};
  for (const OIIO::ParamValue& attribute : spec.extra_attribs)
    image.attributes[attribute.name().string()] = attribute.get_string();
  if (!input->read_image(0, mip_level, 0, spec.nchannels, OIIO::TypeDesc::FLOAT, image.samples.data())) {
    throw std::runtime_error(path.string() + ": " + input->geterror());
  }
  return image;
}

void write_raw(const std::filesystem::path& path, const Image& image, float scale, bool big_endian) {
  make_folder_for(path);
  std::string bytes;
  for (const float value : image.samples) {
    const auto code = static_cast<uint16_t>(std::lround(value * scale));
    const auto high = static_cast<char>(code >> 8U);
    const auto low = static_cast<char>(code & 0xffU);
    bytes += {big_endian ? high : low, big_endian ? low : high};
  }
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
    throw std::runtime_error(path.string() + ": cannot write");
}

}  // namespace normbake::samples
