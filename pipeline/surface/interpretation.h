#pragma once

#include "pipeline/formats/image_file.h"
#include "pipeline/surface/survey/verdict.h"

namespace normbake {

/// What a file's samples mean, by its own account and the user's.
struct Interpretation {
  SampleRecipe recipe;
  ValueMap values;               ///< from what the recipe yields to the value that the user knows
  std::optional<double> metres;  ///< in one unit of value, if the file says; negative for depths
  bool elevation = false;        ///< rather than a texture
  bool declares_nodata = false;
  bool may_have_fills = false;  ///< values that mark voids, though nobody has said so
  std::string unknown_unit;     ///< what the file calls its unit, if that is no known length
  std::string channel_text;     ///< these three are for people
  std::string values_text;
  std::string nodata_text;
};

/// The index of the channel with this name, whatever its case, or -1.
[[nodiscard]] int find_channel(const Metadata& metadata, std::string_view name);

/// One channel with unsigned integers scaled to 0..1, and nothing taken for nodata.
[[nodiscard]] Interpretation interpret_channel(const ImageFile& file, int channel);

/// The recipe that yields the values as the user knows them.
[[nodiscard]] SampleRecipe in_own_values(const Interpretation& meaning);
[[nodiscard]] inline SampleRecipe unit_recipe(const ImageFile& file, int channel) {
  return in_own_values(interpret_channel(file, channel));
}

/// A sample equal to a threshold must count as such, though neither is exact in binary.
[[nodiscard]] constexpr double lowered_for_rounding(double threshold) { return threshold * (1 - 1e-7); }

/// `has_ground_size`: the user or a tile address gives one, which makes floats elevation.
[[nodiscard]] Interpretation interpret_heights(const ImageFile& file, const ReadSettings& settings,
                                               const ChannelVerdict& verdict, bool has_ground_size);

/// A 2D terrain's alpha (1 if there is none) or its brightest colour, in 0..1.
[[nodiscard]] Interpretation interpret_mask(const ImageFile& file, bool alpha);

}  // namespace normbake
