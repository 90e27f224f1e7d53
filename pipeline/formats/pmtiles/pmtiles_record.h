#pragma once

#include <string>

#include "pipeline/platform/file.h"

namespace normbake {

/// The JSON in an archive that `PmtilesWriter` may have written. Empty for any other file.
[[nodiscard]] std::string pmtiles_metadata(const File& file);

}  // namespace normbake
