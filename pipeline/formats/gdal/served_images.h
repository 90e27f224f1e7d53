#pragma once

// In the GDAL plug-in: a driver through which a VRT gets a source's pixels from normbake's own reader, with its checks
// and corrections. GDAL never sees the name of such a source.

#include "pipeline/formats/image_file.h"

namespace normbake {

inline constexpr const char* kServingDriver = "normbake";

void register_serving_driver();

struct ServedImage {
  std::shared_ptr<const ImageFile> image;
  std::string gdal_name;  ///< opens it for as long as `image` lives
};

[[nodiscard]] ServedImage serve(ImageFile image);

}  // namespace normbake
