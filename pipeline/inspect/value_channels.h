#pragma once

// The way back from a file's samples to the values of a map.

#include "pipeline/formats/record.h"
#include "pipeline/surface/raster.h"

namespace normbake {

inline constexpr const char* kDegrees = "degrees";

enum class Palette {
  grey,
  relief,     ///< grey, and shaded as ground
  centred,    ///< grey, with 0 in the middle
  diverging,  ///< blue below 0, red above
  hue,        ///< of a direction
};

/// How a kind of value is measured and shown.
struct ValueStyle {
  std::string_view unit;
  Palette palette = Palette::grey;
  std::optional<double> black;  ///< without these two, they follow from the values
  std::optional<double> white;
  double period = 0;  ///< of values on a circle
};

/// One value of each pixel, in its own unit. A void is NaN.
struct ValueChannel {
  std::string name;
  ValueStyle style;
  SourcePtr source;
  bool is_axis = false;  ///< of the normal, in a packed list
};

/// How many channels are neither alpha nor a mask.
[[nodiscard]] int count_colors(const ImageFile& file);

/// The single values of one of normbake's outputs, in the order of its `map`. None for whole vectors.
[[nodiscard]] std::vector<ValueChannel> recorded_values(const Raster& raster, const OutputRecord& record);
/// The one value of a grey image, as a bake would take it.
[[nodiscard]] ValueChannel grey_value(const Raster& raster);
/// Each colour by itself, with integers as 0..1.
[[nodiscard]] std::vector<ValueChannel> color_values(const Raster& raster);
/// Alpha and the internal mask, where the file has them.
[[nodiscard]] std::vector<ValueChannel> alpha_and_mask(const Raster& raster, const std::optional<OutputRecord>& record);

}  // namespace normbake
