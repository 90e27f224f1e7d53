#include "pipeline/formats/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "pipeline/formats/gpu/block_codec.h"
#include "pipeline/formats/record.h"

namespace normbake {
namespace {

/// Null if the output holds plain samples.
const BlockCodec* codec_for(const Writer& writer, const OutputSettings& settings) {
  const bool has_blocks = writer.kind == Writer::Kind::gpu_texture && settings.compression != Compression::none;
  return has_blocks ? &default_codec() : nullptr;
}

bool holds_alpha(const Writer& writer, const BlockCodec* codec) {
  if (codec != nullptr) return codec->channels.alpha;
  return std::ranges::any_of(writer.channel_sets, &ChannelSet::alpha);
}

/// A codec of two colours leaves Z out.
Encoding stored_encoding(Encoding asked, const BlockCodec* codec) {
  const bool drops_z = asked == Encoding::xyz && codec != nullptr && codec->channels.colors < 3;
  return drops_z ? Encoding::xy : asked;
}

std::optional<Conflict> depth_conflict(const Writer& writer, const OutputSettings& settings) {
  const Depth depth = settings.depth.value_or(writer.depths[0]);
  if (std::ranges::count(writer.depths, depth) == 0) {
    std::vector<std::string> depths;
    for (const Depth known : writer.depths) depths.push_back(kDepthNames.of(known));
    return Conflict{{"depth"},
                    fmt::format("{} has no depth '{}'; use {}, or another format", writer.name, kDepthNames.of(depth),
                                list_choices(depths))};
  }
  if (settings.vectors.range == Range::signed_unit && !is_float(depth)) {
    return Conflict{{"range", "depth"}, "'range: signed' needs floats; write EXR, or TIFF with 'depth: float'"};
  }
  return std::nullopt;
}

std::optional<Conflict> alpha_conflict(const Writer& writer, const OutputSettings& settings) {
  const BlockCodec* codec = codec_for(writer, settings);
  if (settings.alpha.value_or(nullptr) == nullptr || holds_alpha(writer, codec)) return std::nullopt;
  const std::string& holder = codec != nullptr ? codec->name : writer.name;
  const std::string remedy = codec != nullptr ? "'compression: none'" : "another format";
  return Conflict{{"alpha", "compression"}, holder + " has no alpha; use 'alpha: none' or " + remedy};
}

std::optional<Conflict> sign_conflict(const Writer& writer, const OutputSettings& settings, bool z_can_be_negative) {
  const BlockCodec* codec = codec_for(writer, settings);
  const Encoding asked = settings.vectors.encoding;
  const Encoding stored = stored_encoding(asked, codec);
  const bool keeps_sign = stored == Encoding::xyz || stored == Encoding::octahedral;
  const bool third_is_z = settings.vectors.axes()[2] == SignedAxis{.axis = 2};
  if (keeps_sign || (third_is_z && !z_can_be_negative)) return std::nullopt;
  const std::string holder = stored != asked ? codec->name : "'encoding: " + kEncodingNames.of(asked) + "'";
  return Conflict{
      {"encoding", "swizzle", "up", "space", "compression"},
      fmt::format("{} cannot hold these normals, whose third component can be negative; use 'encoding: octahedral'{}",
                  holder, z_can_be_negative ? " or 'space: tangent'" : ", or keep z third")};
}

/// A point list stores no samples, so this only says which planes it reads.
Packing point_list_packing() {
  Packing packing = plain_packing(kNormalPlane, Depth::f32);
  packing.add_alpha({.plane = &kSurfacePlane});
  return packing;
}

/// Everything about the pixels that the settings leave open, as the output will record it.
OutputRecord settle_format(const Writer& writer, const OutputSettings& settings, const BakeTraits& bake) {
  const BlockCodec* codec = codec_for(writer, settings);
  const Map* usual_alpha = bake.masked && holds_alpha(writer, codec) ? find_map(kMaskPlane) : nullptr;
  OutputRecord format{.vectors = settings.vectors, .alpha = settings.alpha.value_or(usual_alpha), .globe = bake.globe};
  format.vectors.encoding = stored_encoding(settings.vectors.encoding, codec);
  return format;
}

}  // namespace

const Writer* find_writer(const Path& path) {
  const std::string name = lower_case(path.filename().string());
  for (const Writer& writer : writers()) {
    if (std::ranges::any_of(writer.extensions, [&](const std::string& extension) { return name.ends_with(extension); }))
      return &writer;
  }
  return nullptr;
}

const Writer& writer_for(const Path& path) {
  if (const Writer* writer = find_writer(path)) return *writer;
  std::vector<std::string> known;
  for (const Writer& writer : writers()) known.push_back(writer.extensions[0]);
  throw Error(
      fmt::format("'{}' names no format that normbake writes; end it in {}", path.string(), list_choices(known)));
}

std::vector<std::string> Feature::format_names() const {
  std::vector<std::string> names;
  for (const Writer& writer : writers()) {
    if (is_in(writer)) names.push_back(writer.name);
  }
  return names;
}

Feature feature_set_by(std::string_view option) {
  static const std::map<std::string_view, Feature> special{
      {"mips", {"mip levels", [](const Writer& writer) { return writer.mips; }}},
      {"compression", {"compression", [](const Writer& writer) { return writer.compression; }}}};
  if (const auto found = special.find(option); found != special.end()) return found->second;
  return {"pixels", [](const Writer& writer) { return writer.kind != Writer::Kind::point_list; }};
}

std::vector<Conflict> find_conflicts(const Writer& writer, const OutputSettings& settings, bool z_can_be_negative) {
  std::vector<Conflict> conflicts;
  if (writer.kind == Writer::Kind::point_list) return conflicts;
  for (const std::optional<Conflict>& conflict : {depth_conflict(writer, settings), alpha_conflict(writer, settings),
                                                  sign_conflict(writer, settings, z_can_be_negative)}) {
    if (conflict) conflicts.push_back(*conflict);
  }
  return conflicts;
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

OutputLayout plan_layout(const Path& path, const OutputSettings& settings, const BakeTraits& bake) {
  const Writer& writer = writer_for(path);
  const OutputRecord format = settle_format(writer, settings, bake);
  Packing packing = vector_packing(kNormalPlane, format.vectors, settings.depth.value_or(writer.depths[0]));
  if (format.alpha != nullptr) packing.add_alpha({.plane = &format.alpha->plane});
  if (writer.kind == Writer::Kind::point_list) packing = point_list_packing();

  OutputLayout layout = plain_layout(path, packing, bake.size, bake.band_rows);
  layout.compression = settings.compression;
  layout.codec = codec_for(writer, settings);
  if (layout.codec != nullptr) layout.packing = layout.codec->input_packing(packing);
  const bool mips_by_default = writer.kind == Writer::Kind::gpu_texture;
  if (writer.mips && settings.mips.value_or(mips_by_default)) layout.levels = mip_level_count(bake.size);
  layout.description = format.to_text();
  if (writer.georeferenced) layout.georeference = bake.georeference;
  return layout;
}

}  // namespace normbake
