#pragma once

#include "pipeline/read/image_file.h"

namespace normbake {

/// What a file's samples mean, by its own account and the user's.
struct Interpretation {
  SampleRecipe recipe;
  ValueMap values;               ///< from what the recipe yields to the value that the user knows
  std::optional<double> metres;  ///< in one unit of value, if the file says; negative for depths
  bool elevation = false;        ///< rather than a texture
  bool declares_nodata = false;
  bool is_baked = false;     ///< the colours of one of normbake's outputs, which are no heights
  std::string channel_text;  ///< these three are for people
  std::string values_text;
  std::string nodata_text;
};

/// The index of the channel with this name, whatever its case, or -1.
[[nodiscard]] int find_channel(const Metadata& metadata, std::string_view name);

/// One channel with unsigned integers scaled to 0..1, and nothing taken for nodata.
[[nodiscard]] Interpretation interpret_channel(const ImageFile& file, int channel);

/// `has_ground_size`: the user or a tile address gives one, which makes floats elevation.
[[nodiscard]] Interpretation interpret_heights(const ImageFile& file, const ReadSettings& settings,
                                               bool has_ground_size);

/// A 2D terrain's alpha (1 if there is none) or its brightest colour, in 0..1.
[[nodiscard]] Interpretation interpret_mask(const ImageFile& file, bool alpha);

}  // namespace normbake
