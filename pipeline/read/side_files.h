#pragma once

#include <vector>

#include "pipeline/base/file.h"

namespace normbake {

/// The files beside an image that change its meaning: a world file, `.prj`, `.aux.xml`, `.msk`.
[[nodiscard]] std::vector<Path> side_files_of(const Path& image);

/// Whether a name is that of a side file or an overview, and so of no image.
[[nodiscard]] bool is_side_file(const Path& path);

}  // namespace normbake
