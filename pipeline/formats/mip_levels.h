#pragma once

#include "pipeline/formats/image_file.h"

namespace normbake {

/// The reduced levels that a DDS, KTX2, EXR or TIFF holds, the largest first. Each has the metadata of `base`.
[[nodiscard]] std::vector<ImageFile> mip_levels_of(const ImageFile& base);

}  // namespace normbake
