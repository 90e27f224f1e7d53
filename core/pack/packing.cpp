#include "core/pack/packing.h"

#include <algorithm>

#include "normbake/error.h"

namespace normbake {

Planes Packing::planes() const {
  Planes planes;
  if (fold) planes.push_back(fold->direction);
  for (const PackedChannel& channel : channels) {
    if (channel.plane != nullptr && *channel.plane != kFoldedPlane) include_plane(*channel.plane, planes);
    if (channel.mask != nullptr) include_plane(*channel.mask, planes);
  }
  return planes;
}

void Packing::add_alpha(const PackedChannel& alpha) {
  channels.push_back(alpha);
  has_alpha = true;
}

Packing plain_packing(const Plane& plane, Depth depth) {
  Packing packing{.depth = depth};
  for (int k = 0; k < plane.components; ++k) packing.channels.push_back({.plane = &plane, .component = k});
  return packing;
}

Packing vector_packing(const Plane& direction, const VectorFormat& format, Depth depth) {
  Packing packing{.depth = depth};
  if (format.encoding == Encoding::octahedral || format.encoding == Encoding::hemi_octahedral) {
    packing = plain_packing(kFoldedPlane, depth);
    packing.fold = OctahedralFold{.direction = &direction,
                                  .axes = format.axes(),
                                  .upper_half_only = format.encoding == Encoding::hemi_octahedral};
  } else {
    for (const SignedAxis& axis : format.axes()) {
      packing.channels.push_back({.plane = &direction, .component = axis.axis, .gain = axis.sign()});
    }
    if (format.encoding == Encoding::xy) packing.channels.pop_back();
  }
  if (format.range == Range::unsigned_unit) {
    for (PackedChannel& channel : packing.channels) {
      channel.gain /= 2;
      channel.bias = 0.5F;
    }
  }
  return packing;
}

Packing padded(Packing packing, std::span<const ChannelSet> sets) {
  if (packing.channel_set() == kFourValues) packing.has_alpha = std::ranges::count(sets, kFourValues) == 0;
  const ChannelSet own = packing.channel_set();
  const auto wider = std::ranges::find_if(sets, [&](const ChannelSet& set) {
    const bool holds_colors = set.colors == own.colors || (set.colors == 3 && own.colors < 3);
    return holds_colors && (set.alpha || !own.alpha);
  });
  if (wider == sets.end()) throw Error("the output has no room for these channels");

  const PackedChannel filler = own.colors == 1 ? packing.channels.front() : PackedChannel::constant(0);
  packing.channels.insert(packing.channels.begin() + own.colors, wider->colors - own.colors, filler);
  if (wider->alpha && !own.alpha) packing.add_alpha(PackedChannel::constant(1));
  return packing;
}

}  // namespace normbake
