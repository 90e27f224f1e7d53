#pragma once

#include <fmt/core.h>

#include "tests/support/workspace.h"

namespace normbake::test {

/// A test on elevation models with known slopes.
class Terrain : public Workspace {
 protected:
  /// Writes `name` as a GeoTIFF of doubles; `options` are for gdal_translate.
  template <class Height>
  static void write_dem(const std::string& name, Size size, const std::string& options, const Height& height) {
    std::string grid =
        fmt::format("ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 1\n", size.width, size.height);
    for (int i = 0; i < size.pixels(); ++i)
      grid += fmt::format("{:.9f} ", static_cast<double>(height(i % size.width, i / size.width)));
    write_text("../grid.asc", grid);
    ok(fmt::format("gdal_translate -q -oo DATATYPE=Float64 {} ../grid.asc {}", options, name));
  }

  /// The largest angle between the bake of `input` and the normal of these slopes.
  static double error_of(const std::string& input, double east, double north, const std::string& output = "o.exr") {
    ok(fmt::format("normbake planar {} -o {} --depth float", input, output));
    const Image map = read_image(output);
    double worst = 0;
    for (int i = 0; i < map.size.pixels(); ++i)
      worst =
          std::max(worst, degrees_between(normal_at(map, i % map.size.width, i / map.size.width), {-east, -north, 1}));
    return worst;
  }

  /// The same for the pixels at least `margin` from the border that are not masked.
  static double inner_error_of(const std::string& input, double east, double north, int margin) {
    ok(fmt::format("normbake planar {} -o o.exr --depth float --alpha mask", input));
    const Image map = read_image("o.exr");
    double worst = -1;
    for (int y = margin; y < map.size.height - margin; ++y) {
      for (int x = margin; x < map.size.width - margin; ++x) {
        if (map.at(x, y, 3) > 0) worst = std::max(worst, degrees_between(normal_at(map, x, y), {-east, -north, 1}));
      }
    }
    EXPECT_GE(worst, 0) << input << " has no data";
    return worst;
  }

  static constexpr Size kSize{30, 20};
  static constexpr const char* kUtm = "-a_srs EPSG:32632 -a_ullr 500000 5000100 500060 5000000 ";  // pixels of 2 x 5 m
  static double utm_plane(int x, int y) { return 0.6 * x + 1.0 * y; }  // 0.3 east, -0.2 north
};

}  // namespace normbake::test
