#pragma once

namespace normbake {

/// Follows from the image and the kernel alone, so that files do not depend on threads or memory.
[[nodiscard]] int band_rows_for(int width, int halo_rows);

/// Enough to keep every thread of the current arena busy while a slow band holds up the ordered stage.
[[nodiscard]] int slots_for(int height, int band_rows);

}  // namespace normbake
