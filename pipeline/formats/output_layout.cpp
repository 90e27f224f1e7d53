// From an output's settings to its channels, its size and its levels.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "pipeline/formats/gpu/codec_choice.h"
#include "pipeline/formats/record.h"

namespace normbake {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// A point list stores no samples, so this only says which planes it reads.
Packing point_list_packing() {
  Packing packing = plain_packing(kNormalPlane, Depth::f32);
  packing.add_alpha({.plane = &kSurfacePlane});
  return packing;
}

OutputSettings keeping_axes(OutputSettings settings, const OutputRecord& input, const Writer& writer) {
  if (settings.kept.convention) settings.vectors.convention = input.vectors.convention;
  if (settings.kept.up) settings.vectors.up = input.vectors.up;
  if (settings.kept.swizzle) settings.vectors.swizzle = input.vectors.swizzle;
  const std::vector<Conflict> conflicts = find_conflicts(writer, settings, false);
  if (!conflicts.empty()) throw Error(conflicts[0].message);
  return settings;
}

/// Everything about the pixels that the settings leave open, as the output will record it.
OutputRecord settle_record(const Writer& writer, const OutputSettings& settings, const BakeTraits& bake) {
  const Content& content = settings.content;
  const bool shows_mask = bake.masked && content.is_vector() && holds_alpha(writer, settings);
  OutputRecord record{.content = content,
                      .alpha = settings.alpha.value_or(shows_mask ? find_map(kMaskPlane) : nullptr)};
  if (content.is_vector()) {
    record.vectors = settings.vectors;
    record.vectors.encoding = stored_encoding(writer, settings);
  } else if (content.has_axes()) {
    record.vectors = {.convention = settings.vectors.plain_convention(), .range = settings.vectors.range};
  } else if (settings.height_bytes() != nullptr) {
    record.vectors.encoding = settings.vectors.encoding;
  }
  if (bake.input_record) record.knows_convention = bake.input_record->knows_convention;
  if (content.has_axes()) record.globe = bake.globe;
  if (!idleness_of("stretch", writer, settings)) record.stretch = settings.stretch;
  return record;
}

/// Makes the channels of an output from its record.
class ChannelPlanner {
 public:
  ChannelPlanner(const OutputRecord& record, Depth depth, bool is_elevation)
      : record_(record), depth_(depth), is_elevation_(is_elevation) {}

  /// `height_bytes` is as in `OutputSettings`.
  [[nodiscard]] Packing packing(const Plane* height_bytes) const {
    const Content& content = record_.content;
    Packing packing{.depth = depth_};
    if (content.is_vector()) {
      packing = vector_packing(content.sole_map()->plane, record_.vectors, depth_);
    } else if (height_bytes != nullptr) {
      packing = byte_packing(*height_bytes);
    } else {
      for (const Content::Part& part : content.parts) packing.channels.push_back(channel_of(part));
    }
    if (record_.alpha == find_map(kMaskPlane)) {
      packing.add_alpha({.plane = content.is_list() ? &kMaskPlane : content.sole_map()->mask});
    } else if (record_.alpha != nullptr) {
      packing.add_alpha(channel_of(*record_.alpha));
    }
    return packing;
  }

 private:
  [[nodiscard]] Packing byte_packing(const Plane& bytes) const {
    if (!is_elevation_) {
      throw Error(
          fmt::format("'encoding: {}' stores metres, and this is no elevation data; give 'values: stored' if its "
                      "samples are metres",
                      bytes.name));
    }
    Packing packing = plain_packing(bytes, Depth::u8);
    for (PackedChannel& channel : packing.channels) channel.gain = 1.0F / 255;
    return packing;
  }

  [[nodiscard]] PackedChannel channel_of(const Content::Part& part) const {
    if (part.map == nullptr) return PackedChannel::constant(static_cast<float>(part.constant));
    if (part.map->is_vector()) return vector_packing(part.map->plane, record_.vectors, depth_).channels[part.axis];
    PackedChannel channel = channel_of(*part.map);
    // The other channels of a list are for a GPU, whose filters would spread a NaN.
    const bool marks_voids = record_.content.is_one_value() || (is_elevation_ && part.map->plane == kHeightPlane);
    if (is_float(depth_) && marks_voids) {
      channel.mask = part.map->mask;
      channel.for_nan = kNan;
    }
    return channel;
  }

  /// A void gets the value of level ground at height 0.
  [[nodiscard]] PackedChannel channel_of(const Map& map) const {
    if (is_float(depth_)) return {.plane = &map.plane};
    const bool is_height = map.plane == kHeightPlane;
    const bool is_stretched =
        record_.stretch && (record_.content.is_one_value() ? record_.content.is(map.plane) : is_height);
    const std::optional<ValueRange> codes = is_stretched ? record_.stretch : map.codes;
    if (!codes && is_height && is_elevation_ && holds_plane(record_.content.planes(), kHeightPlane)) {
      throw Error(
          "integers cannot hold its heights in metres as they are; give 'stretch: LOW,HIGH' (info prints the range) or "
          "'encoding: terrarium', or write TIFF or EXR with 'depth: float'");
    }
    if (!codes) return {.plane = &map.plane};
    const double length = codes->high - codes->low;
    const auto bias = static_cast<float>(-codes->low / length);
    return {.plane = &map.plane,
            .gain = static_cast<float>(1 / length),
            .bias = bias,
            .clamped = true,
            .for_nan = std::clamp(bias, 0.0F, 1.0F)};
  }

  const OutputRecord& record_;
  Depth depth_;
  bool is_elevation_;
};

/// Only what the output's maps look at, so that outputs which can share their maps have equal settings.
MapSettings map_settings_of(const OutputSettings& settings, const BakeTraits& bake) {
  MapSettings maps{.height = bake.heights};
  if (settings.holds(kHillshadePlane)) maps.light = settings.light;
  if (!settings.holds(kRoughnessPlane)) return maps;
  maps.roughness = static_cast<float>(settings.roughness.number);
  if (!settings.roughness.image.empty()) maps.roughness.reset();
  return maps;
}

Voids voids_of(const OutputLayout& layout) {
  if (is_float(layout.packing.depth)) return Voids::nan;
  return layout.georeference && !layout.packing.has_alpha ? Voids::mask : Voids::none;
}

ValueMap metres_of(const OutputRecord& record, Depth depth) {
  if (!record.stretch) return {};
  const double largest_code = depth == Depth::u8 ? 255 : 65535;
  return {.scale = (record.stretch->high - record.stretch->low) / largest_code, .offset = record.stretch->low};
}

/// The same ground in fewer pixels.
BakeTraits resized(BakeTraits bake, Size size) {
  const double across = static_cast<double>(bake.size.width) / size.width;
  const double down = static_cast<double>(bake.size.height) / size.height;
  bake.size = size;
  if (bake.georeference) {
    for (const size_t k : {1, 4}) bake.georeference->transform[k] *= across;
    for (const size_t k : {2, 5}) bake.georeference->transform[k] *= down;
  }
  if (std::optional<Graticule>& globe = bake.globe) {
    globe->first_longitude += globe->longitude_step * (across - 1) / 2;
    globe->first_latitude += globe->latitude_step * (down - 1) / 2;
    globe->longitude_step *= across;
    globe->latitude_step *= down;
  }
  return bake;
}

/// The depth that the content calls for, if any.
std::optional<Depth> suited_depth(const Writer& writer, const OutputSettings& settings) {
  const Map* map = settings.content.sole_map();
  const Map::Precision precision = map != nullptr ? map->precision : Map::Precision::usual;
  if (precision == Map::Precision::byte || settings.height_bytes() != nullptr) return Depth::u8;
  // Halves would round a mountain's heights to several metres.
  if (is_float(writer.depths[0])) return holds_plane(settings.content.planes(), kHeightPlane) ? Depth::f32 : Depth::f16;
  if (precision == Map::Precision::measurement && !settings.stretch) return Depth::f32;
  return std::nullopt;
}

}  // namespace

Depth depth_for(const Writer& writer, const OutputSettings& settings) {
  if (settings.depth) return *settings.depth;
  const Depth suited = suited_depth(writer, settings).value_or(writer.depths[0]);
  return std::ranges::count(writer.depths, suited) > 0 ? suited : writer.depths[0];
}

OutputLayout plain_layout(const Path& path, const Packing& packing, Size size, int band_rows) {
  const Writer& writer = writer_for(path);
  if (std::max(size.width, size.height) > writer.max_side) {
    throw Error(path, fmt::format("{}x{} is too large for {}, which allows {} pixels a side; write TIFF, or tiles",
                                  size.width, size.height, writer.name, writer.max_side));
  }
  OutputLayout layout{.size = size, .packing = padded(packing, writer.channel_sets), .band_rows = band_rows};
  layout.packing.order = writer.order;
  return layout;
}

OutputLayout plan_layout(const Path& path, const OutputSettings& given, const BakeTraits& whole_bake) {
  const Writer& writer = writer_for(path);
  const OutputSettings settings =
      whole_bake.input_record ? keeping_axes(given, *whole_bake.input_record, writer) : given;
  if (writer.kind == Writer::Kind::point_list)
    return plain_layout(path, point_list_packing(), whole_bake.size, whole_bake.band_rows);

  const BakeTraits bake = resized(whole_bake, settings.resize.of(whole_bake.size));
  const OutputRecord record = settle_record(writer, settings, bake);
  const Packing packing =
      ChannelPlanner(record, depth_for(writer, settings), bake.is_elevation).packing(settings.height_bytes());
  OutputLayout layout = plain_layout(path, packing, bake.size, bake.band_rows);
  layout.maps = map_settings_of(settings, bake);
  layout.compression = settings.compression;
  layout.dds_header = settings.dds_header;
  layout.codec = codec_for(writer, settings);
  if (layout.codec != nullptr) layout.packing = layout.codec->input_packing(packing);
  const bool mips_by_default = writer.kind == Writer::Kind::gpu_texture;
  if (writer.mips && settings.mips.value_or(mips_by_default)) layout.levels = mip_level_count(bake.size);
  layout.description = record.to_text();
  if (writer.georeferenced) layout.georeference = bake.georeference;
  if (settings.content.is_one_value() && layout.codec == nullptr) {
    layout.voids = voids_of(layout);
    layout.mask = settings.content.sole_map()->mask;
  }
  const bool is_dem = layout.georeference && bake.is_elevation && settings.content.is(kHeightPlane);
  if (is_dem && settings.height_bytes() == nullptr) layout.metres = metres_of(record, layout.packing.depth);
  if (writer.band_rows != nullptr) layout.band_rows = writer.band_rows(layout);
  return layout;
}

}  // namespace normbake
