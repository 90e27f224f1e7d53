#include "core/planes.h"

#include <algorithm>
#include <string>

#include "normbake/error.h"

namespace normbake {

bool holds_plane(std::span<const Plane* const> planes, const Plane& plane) {
  return std::ranges::any_of(planes, [&](const Plane* held) { return *held == plane; });
}

void include_plane(const Plane& plane, Planes& planes) {
  if (!holds_plane(planes, plane)) planes.push_back(&plane);
}

const PlaneRow::Entry* PlaneRow::find(const Plane& plane) const {
  const std::span entries(entries_.data(), count_);
  // The addresses nearly always tell, and are quicker to compare than the names.
  auto found = std::ranges::find(entries, &plane, &Entry::plane);
  if (found == entries.end()) {
    found = std::ranges::find_if(entries, [&](const Entry& entry) { return *entry.plane == plane; });
  }
  return found == entries.end() ? nullptr : &*found;
}

const float* PlaneRow::values(const Plane& plane, int component) const {
  const Entry* entry = find(plane);
  if (entry == nullptr) throw Error("these rows have no " + std::string(plane.name));
  return entry->components[component];
}

void PlaneRow::add(const Plane& plane, const Components& components) {
  entries_.at(count_) = {&plane, components};
  ++count_;
}

KernelRowAdapter::KernelRowAdapter(std::span<const Plane* const> wanted, int max_width) {
  if (holds_plane(wanted, kSurfacePlane)) surface_ = Rows<float>(max_width, 1);
}

PlaneRow KernelRowAdapter::planes_of(const NormalRow& row) const {
  PlaneRow planes(row.width);
  planes.add(kNormalPlane, {row.x, row.y, row.z});
  planes.add(kMaskPlane, {row.mask});
  planes.add(kLocalNormalPlane, row.local[0] != nullptr ? row.local : PlaneRow::Components{row.x, row.y, row.z});
  if (row.value != nullptr) planes.add(kValuePlane, {row.value});
  if (row.surface != nullptr && !surface_.empty()) {
    std::copy_n(row.surface, row.width, surface_[0]);
    planes.add(kSurfacePlane, {surface_[0]});
  }
  return planes;
}

}  // namespace normbake
