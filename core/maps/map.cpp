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

void include_given(std::span<const Plane* const> wanted, Planes& given) {
  for (const Plane* plane : wanted) {
    if (const Map* map = maker_of(*plane)) {
      include_given(map->needs, given);
    } else {
      include_plane(*plane, given);
    }
  }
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

Planes planes_to_give(std::span<const Plane* const> wanted) {
  Planes given;
  include_given(wanted, given);
  return given;
}

bool can_make(const Map& map, std::span<const Plane* const> given) {
  return std::ranges::all_of(planes_to_give(Planes{&map.plane}),
                             [&](const Plane* need) { return holds_plane(given, *need); });
}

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
