#pragma once

#include "normbake/spherical.h"
#include "pipeline/formats/writer.h"

namespace normbake {

/// By the extension; null if there is none such.
[[nodiscard]] const Writer* find_writer(const Path& path);
/// The same, but throws an error that lists the formats.
[[nodiscard]] const Writer& writer_for(const Path& path);

/// Whether a text starts as the CSV or the JSON of a point list does.
[[nodiscard]] bool is_point_list(std::string_view head);

/// What a format must have for an output option to do anything.
struct Feature {
  std::string_view name;
  bool (*is_in)(const Writer&);

  [[nodiscard]] std::vector<std::string> format_names() const;
};

[[nodiscard]] Feature feature_set_by(std::string_view option);

/// Why settings cannot be written, and the options that it follows from, the likeliest to be wrong first.
struct Conflict {
  std::vector<std::string> options;
  std::string message;
};

/// `z_can_be_negative`: the kernel's own Z, before any output option.
[[nodiscard]] std::vector<Conflict> find_conflicts(const Writer& writer, const OutputSettings& settings,
                                                   bool z_can_be_negative);

/// What an output takes over from the bake.
struct BakeTraits {
  Size size;
  int band_rows = 0;
  bool masked = false;  ///< the mask says something, so alpha is the mask unless the user says otherwise
  std::optional<Georeference> georeference;
  std::optional<Graticule> globe;
};

/// A layout of one level with no metadata, for any packing that the format can be padded to.
/// Throws if the image is too large for the format.
[[nodiscard]] OutputLayout plain_layout(const Path& path, const Packing& packing, Size size, int band_rows);

/// Settles what the settings leave open. They have no conflict. Throws if the image is too large for the format.
[[nodiscard]] OutputLayout plan_layout(const Path& path, const OutputSettings& settings, const BakeTraits& bake);

}  // namespace normbake
