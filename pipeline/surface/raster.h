#pragma once

#include "pipeline/surface/interpretation.h"
#include "pipeline/surface/source.h"

namespace normbake {

/// A file seen top row first and north up.
struct Raster {
  std::shared_ptr<ImageFile> file;
  Orientation orientation;  ///< from the stored pixels to this view
  Orientation to_own_grid;  ///< from this view back to the grid that the file's georeferencing describes
  Size size;

  [[nodiscard]] static Raster open(const Path& path, const ReadSettings& settings = {});
  [[nodiscard]] static Raster of(ImageFile image, const ReadSettings& settings);
  [[nodiscard]] bool is_georeferenced() const { return file->metadata.georeference.has_value(); }
  /// Of this view.
  [[nodiscard]] std::optional<Georeference> georeference() const;
  [[nodiscard]] SourcePtr source(const SampleRecipe& recipe) const {
    return oriented(file_source(file, recipe), orientation);
  }
};

}  // namespace normbake
