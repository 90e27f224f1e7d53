#pragma once

#include "normbake/spherical.h"
#include "pipeline/formats/record.h"
#include "pipeline/formats/writer.h"

namespace normbake {

/// By the extension; null if there is none such.
[[nodiscard]] const Writer* find_writer(const Path& path);
/// The same, but throws an error that lists the formats.
[[nodiscard]] const Writer& writer_for(const Path& path);

/// Whether a text starts as the CSV or the JSON of a point list does.
[[nodiscard]] bool is_point_list(std::string_view head);

/// Why an option does nothing to an output.
struct Idleness {
  std::string lack;    ///< what the output has not: "mip levels"
  std::string remedy;  ///< besides removing the option: "write EXR or TIFF"
  bool is_of_format = false;
};

/// Nothing if the output option may change the file.
[[nodiscard]] std::optional<Idleness> idleness_of(std::string_view option, const Writer& writer,
                                                  const OutputSettings& settings);

/// The user's, or else the one that suits the content and the format.
[[nodiscard]] Depth depth_for(const Writer& writer, const OutputSettings& settings);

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
  ValueMap heights;  ///< from the value plane to a texture's values, or to metres
  bool is_elevation = false;
  std::optional<OutputRecord> input_record;  ///< of a normal map that is the input, as if it had one
};

/// A layout of one level with no metadata, for any packing that the format can be padded to.
/// Throws if the image is too large for the format.
[[nodiscard]] OutputLayout plain_layout(const Path& path, const Packing& packing, Size size, int band_rows);

/// Settles what the settings leave open. They have no conflict. Throws if the output cannot hold this bake.
[[nodiscard]] OutputLayout plan_layout(const Path& path, const OutputSettings& given, const BakeTraits& whole_bake);

}  // namespace normbake
