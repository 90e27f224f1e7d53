#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// An SRTM tile: plain, gzipped or in a zip. GDAL knows few of the archives' names, and can miss their damage.
[[nodiscard]] std::unique_ptr<Decoder> open_srtm(const Path& path);

}  // namespace normbake
