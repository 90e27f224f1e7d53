#include "pipeline/plan/bands.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>

#include "normbake/plane.h"

namespace normbake {

int band_rows_for(int width, int halo_rows) {
  constexpr int kPixelsInBand = 1 << 18;
  constexpr int kMostRows = 256;
  const int fewest_rows = width > 32768 ? 32 : 64;
  const auto for_width = static_cast<int>(std::bit_floor(static_cast<unsigned>(kPixelsInBand / width)));
  // Every band reads its halo again, so a wide one calls for higher bands.
  const auto for_halo = static_cast<int>(std::bit_ceil(static_cast<unsigned>(2 * halo_rows)));
  return std::clamp(std::max(for_width, for_halo), fewest_rows, kMostRows);
}

int slots_for(int height, int band_rows) {
  const int threads = tbb::this_task_arena::max_concurrency();
  const int spare = threads == 1 ? 0 : 2 + threads / 4;
  return std::min(divide_up(height, band_rows), threads + spare);
}

}  // namespace normbake
