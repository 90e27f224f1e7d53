#pragma once

// What workloads are put together from.

#include <fmt/core.h>

#include "bench/workloads.h"
#include "normbake/plane.h"

namespace normbake::bench {

[[nodiscard]] std::string environment(const char* name, const std::string& otherwise);

/// A generated image, and the amplitude that suits it.
struct Input {
  std::string kind;
  Size size;
  std::string extension = "tif";
  int count = 1;

  [[nodiscard]] std::string type() const {
    return kind == "islands" ? "float" : kind == "rough" || kind == "smooth" ? "uint16" : "uint8";
  }
  /// Rough terrain is as steep at every size as it is with 1000 at 8192.
  [[nodiscard]] double amplitude() const {
    return size.width * (kind == "rough" || kind == "islands" ? 1000.0 / 8192 : 0.01);
  }
  [[nodiscard]] double slope_per_code() const {
    return amplitude() / (type() == "uint16" ? 65535 : type() == "uint8" ? 255 : 1);
  }
  [[nodiscard]] std::string folder() const {
    return fmt::format("in/{}-{}x{}-{}-{}", kind, size.width, size.height, extension, count);
  }
  [[nodiscard]] std::string path() const {
    return fmt::format("{}/{}.{}", folder(), count == 1 ? "0" : "*", extension);
  }

  [[nodiscard]] std::string prepare() const {
    return fmt::format(
        "[ -e {0}/.done ] || {{ normbake-samples {1} {2} {3} {4} {5} {6} '{0}/{{}}.{7}' && touch {0}/.done; }}\n",
        folder(), kind, size.width, size.height, type(), extension == "tif" ? "256 none" : "0 zip", count, extension);
  }
};

[[nodiscard]] Input square(const std::string& kind, int side, const std::string& extension = "tif");

[[nodiscard]] Workload planar(const std::string& name, const Input& input, const std::string& extension = "png",
                              std::map<std::string, std::string> options = {});
/// A bake of rough terrain in a float deflate GeoTIFF, in UTM with pixels of 1 m.
[[nodiscard]] Workload from_geotiff(const std::string& name, int side, const std::string& extension,
                                    std::map<std::string, std::string> options = {});

[[nodiscard]] Rival as_rival(const std::string& name, const Workload& workload);
[[nodiscard]] Workload against(Workload workload, std::vector<Rival> rivals);
/// Adds a script that calls the `gdal` program of GDAL 3.11 and later, if NORMBAKE_BENCH_GDAL is the prefix of one.
void add_new_gdal(Workload& workload, const std::string& name, const std::string& script);

/// A `check` for a job file with this one output. The shards run one after the other, so that each has the whole
/// machine, and the last one joins.
[[nodiscard]] std::string time_four_shards(const std::string& output);

// Each has a file of its own.
void add_codecs(std::vector<Workload>& all);
void add_cog(std::vector<Workload>& all);
void add_grids(std::vector<Workload>& all);
void add_jobs(std::vector<Workload>& all);
void add_pyramids(std::vector<Workload>& all);
void add_relief(std::vector<Workload>& all);

}  // namespace normbake::bench
