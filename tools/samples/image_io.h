#pragma once

// Whole images through OpenImageIO alone, so that tests and benchmarks do not rely on the code that they examine.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "normbake/plane.h"

namespace normbake::samples {

/// Interleaved samples, with integers scaled to 0..1.
struct Image {
  Size size;
  int channels = 1;
  std::vector<float> samples;
  std::string type = "uint16";  ///< as OpenImageIO names it
  int tile = 0;                 ///< the side of a tile, or 0 for rows
  std::vector<std::string> channel_names;
  std::map<std::string, std::string> attributes;  ///< whole numbers are written as such

  [[nodiscard]] float at(int x, int y, int channel = 0) const {
    return samples[(static_cast<size_t>(y) * size.width + x) * channels + channel];
  }
  [[nodiscard]] Image cut(const Rect& area) const;
};

/// Makes missing folders. Both throw on failure.
void write_image(const std::filesystem::path& path, const Image& image);
[[nodiscard]] Image read_image(const std::filesystem::path& path, int mip_level = 0);

/// Without a header: 16-bit samples of `value * scale`.
void write_raw(const std::filesystem::path& path, const Image& image, float scale, bool big_endian);

}  // namespace normbake::samples
