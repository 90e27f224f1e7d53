#include "core/maps/map.h"

#include <algorithm>
#include <string>

#include "normbake/error.h"

namespace normbake {
namespace {

/// Null unless a map computes this plane from others.
const Map* maker_of(const Plane& plane) {
  const Map* map = find_map(plane);
  return map != nullptr && map->make != nullptr ? map : nullptr;
}

bool follows_from(const Plane& plane, std::span<const Plane* const> given) {
  if (holds_plane(given, plane)) return true;
  const Map* map = maker_of(plane);
  if (map == nullptr) return false;
  return std::ranges::all_of(map->needs, [&](const Plane* need) { return follows_from(*need, given); });
}

void include_carried(std::span<const Plane* const> wanted, Planes& carried) {
  for (const Plane* plane : wanted) {
    if (plane->mip_rule == MipRule::remade) {
      include_carried(find_map(*plane)->needs, carried);
    } else if (plane->mip_rule != MipRule::none) {
      include_plane(*plane, carried);
    }
  }
}

}  // namespace

const Map* find_map(const Plane& plane) {
  const auto found = std::ranges::find(maps(), plane, &Map::plane);
  return found == maps().end() ? nullptr : &*found;
}

bool can_make(const Map& map, std::span<const Plane* const> given) { return follows_from(map.plane, given); }

Planes planes_to_carry(std::span<const Plane* const> wanted) {
  Planes carried;
  include_carried(wanted, carried);
  return carried;
}

MapMaker::MapMaker(const MapSettings& settings, int max_width)
    : settings_(settings), max_width_(max_width), made_(maps().size()) {}

void MapMaker::provide(std::span<const Plane* const> wanted, PlaneRow& row) {
  for (const Plane* plane : wanted) {
    if (row.has(*plane)) continue;
    const Map* map = maker_of(*plane);
    if (map == nullptr) throw Error("this kernel gives no " + std::string(plane->name));
    provide(map->needs, row);

    Rows<float>& made = made_[map - maps().data()];
    if (made.empty()) made = Rows<float>(max_width_, plane->components);
    map->make(row, settings_, made);
    PlaneRow::Components components{};
    for (int k = 0; k < plane->components; ++k) components[k] = made[k];
    row.add(*plane, components);
  }
}

}  // namespace normbake
