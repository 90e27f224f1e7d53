#pragma once

// Text with a point on each line. Spaces, tabs, semicolons or commas part its numbers.

#include <functional>

#include "pipeline/platform/file.h"

namespace normbake {

struct XyzPoint {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// Whether the start of a file is lines of exactly three numbers, perhaps under a heading.
[[nodiscard]] bool starts_with_points(std::string_view head);

/// A heading may name the columns; otherwise they are the first three. Throws at a line that is no point.
void for_each_point(const File& file, const std::function<void(const XyzPoint&)>& visit);

}  // namespace normbake
