#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// An ESRI ASCII grid. GDAL takes a word among its numbers for 0, and ignores values beyond the last row.
[[nodiscard]] std::unique_ptr<Decoder> open_ascii_grid(const Path& path);

/// Whether a file that starts with `head` is one.
[[nodiscard]] bool is_ascii_grid(std::string_view head);

}  // namespace normbake
