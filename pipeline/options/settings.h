#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "normbake/centroid.h"
#include "normbake/spherical.h"
#include "pipeline/formats/output_settings.h"
#include "pipeline/formats/read_settings.h"
#include "pipeline/surface/survey/verdict.h"
#include "pipeline/text/names.h"

namespace normbake {

enum class KernelKind { planar, spherical, sphere, centroid };
extern const Names<KernelKind> kKernelNames;

struct Amplitude {
  double number = 1;
  bool percent = false;
};

enum class MaskEdge { clamp, wrap, mirror, empty, solid };

/// The value of every option, for one output of one job. The option table fills it.
struct Settings {
  ReadSettings read;

  bool mosaic = false;
  std::optional<int> overlap;
  bool flip_tile_y = false;
  std::optional<int> tile_size;

  std::optional<Amplitude> amplitude;
  std::optional<std::array<double, 2>> pixel_size;
  Stencil stencil;
  std::optional<std::array<Edge, 2>> edge;

  std::optional<double> planet_radius;
  Space space = Space::object;
  std::optional<Registration> registration;

  std::optional<Size> size;
  std::optional<std::array<double, 3>> semi_axes;
  std::optional<std::array<double, 2>> center;

  CentroidSettings centroid;
  std::optional<Solid> solid;
  std::array<MaskEdge, 2> mask_edge{};

  OutputSettings output;

  /// The same values as text, spelled one way each: what the up-to-date check compares.
  std::map<std::string, std::string> canonical;

  [[nodiscard]] bool gives_ground_size() const { return pixel_size || planet_radius; }
};

}  // namespace normbake
