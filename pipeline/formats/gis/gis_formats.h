#pragma once

#include "pipeline/formats/reader.h"

namespace normbake {

/// The readers of the formats whose pixels GDAL alone decodes.
[[nodiscard]] std::vector<Reader> gis_readers();

}  // namespace normbake
