#pragma once

#include "normbake/spherical.h"
#include "pipeline/formats/encoder.h"

namespace normbake {

/// A format that normbake writes, and what it can hold.
struct Format {
  enum class Kind { image, gpu_texture, point_list };

  std::string name;
  std::vector<std::string> extensions;
  MakeEncoder* make_encoder;
  std::vector<Depth> depths;  ///< the default first
  int max_side;
  Kind kind = Kind::image;
  SampleOrder order = SampleOrder::interleaved;
  bool alpha = true;
  bool two_channels = false;
  bool mips = false;
  bool compression = true;
  bool georeferenced = false;
  bool held_whole = false;  ///< its writer keeps the image in memory
};

[[nodiscard]] const std::vector<Format>& formats();
/// By the extension; null if there is none such.
[[nodiscard]] const Format* find_format(const Path& path);
/// The same, but throws an error that lists the formats.
[[nodiscard]] const Format& format_of(const Path& path);

/// What a format must have for an output option to do anything.
struct Feature {
  std::string_view name;
  bool (*is_in)(const Format&);

  [[nodiscard]] std::vector<std::string> format_names() const;
};

[[nodiscard]] Feature feature_set_by(std::string_view option);

/// Why settings cannot be written, and the options that it follows from, the likeliest to be wrong first.
struct Conflict {
  std::vector<std::string> options;
  std::string message;
};

/// `z_can_be_negative`: the kernel's own Z, before any output option.
[[nodiscard]] std::vector<Conflict> find_conflicts(const Format& format, const OutputSettings& settings,
                                                   bool z_can_be_negative);

/// What an output takes over from the bake.
struct BakeTraits {
  Size size;
  int band_rows = 0;
  bool masked = false;  ///< the mask says something, so alpha is the mask unless the user says otherwise
  ValueMap height;
  std::optional<Georeference> georeference;
  std::optional<Graticule> globe;
};

/// Settles what the settings leave open. They have no conflict. Throws if the image is too large for the format.
[[nodiscard]] OutputLayout plan_layout(const Path& path, const OutputSettings& settings, const BakeTraits& bake);

}  // namespace normbake
