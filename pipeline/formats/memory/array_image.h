#pragma once

// Arrays in the caller's memory, behind the interface of files.

#include "normbake/array.h"
#include "pipeline/formats/image_file.h"
#include "pipeline/platform/cancel.h"

namespace normbake {

/// An image that is an array, or of which an array is a piece. The rest of it is nodata.
struct ArrayImage {
  ArrayView samples;
  std::optional<ArrayView> mask;
  Placement placement;
  std::shared_ptr<const ImageFile> roughness;  ///< what stands for the option's image, or null
  Cancel cancel;                               ///< a wide halo is read for long before the first row is baked

  /// The array's pixels in the image.
  [[nodiscard]] Rect area() const { return Rect::of(samples.format.size).moved(placement.x, placement.y); }
  /// As the opener of an `ImageFile`. Only the survey decodes blocks, and not those of a piece.
  [[nodiscard]] std::unique_ptr<Decoder> operator()(const Path& name) const;
};

/// Throws unless the input has samples that can be read, and its other parts fit them. The arrays outlive the result.
[[nodiscard]] ImageFile open_array(const std::string& name, const ArrayInput& input, Cancel cancel);

/// Null unless `open_array` made the image.
[[nodiscard]] const ArrayImage* array_of(const ImageFile& image);

/// Reads the values straight from the array, so that no cache holds a copy. Both arguments outlive the reader.
[[nodiscard]] std::unique_ptr<RowReader> array_reader(const ArrayImage& image, const SampleRecipe& recipe);

}  // namespace normbake
