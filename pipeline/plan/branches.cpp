#include "pipeline/plan/branches.h"

#include <algorithm>

namespace normbake {

std::vector<Branch> branches_of(std::span<const OutputLayout* const> outputs, Size size) {
  std::vector<Branch> branches;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const OutputLayout& layout = *outputs[i];
    const Reduction own{.source = size, .base = layout.size, .levels = layout.levels};
    auto branch = std::ranges::find_if(branches, [&](const Branch& known) {
      return known.maps == layout.maps && known.reduction.base == layout.size;
    });
    if (branch == branches.end()) branch = branches.insert(branch, {.maps = layout.maps, .reduction = own});
    branch->outputs.push_back(i);
    if (!own.has_work()) continue;
    branch->reduction.levels = std::max(branch->reduction.levels, own.levels);
    branch->band_rows = std::max(branch->band_rows, layout.band_rows);
    include_plane(kMaskPlane, branch->carried);
    for (const Plane* plane : planes_to_carry(layout.planes())) include_plane(*plane, branch->carried);
  }
  return branches;
}

}  // namespace normbake
