// Settings that a format cannot hold.
#include <fmt/core.h>

#include "pipeline/formats/gpu/codec_choice.h"
#include "pipeline/formats/record.h"

namespace normbake {
namespace {

std::optional<Conflict> depth_conflict(const Writer& writer, const OutputSettings& settings) {
  const Depth depth = depth_for(writer, settings);
  if (std::ranges::count(writer.depths, depth) == 0) {
    std::vector<std::string> depths;
    for (const Depth known : writer.depths) depths.push_back(kDepthNames.of(known));
    return Conflict{{"depth"},
                    fmt::format("{} has no depth '{}'; use {}, or another format", writer.name, kDepthNames.of(depth),
                                list_choices(depths))};
  }
  if (settings.content.has_axes() && settings.vectors.range == Range::signed_unit && !is_float(depth)) {
    return Conflict{{"range", "depth"}, "'range: signed' needs floats; write EXR, or TIFF with 'depth: float'"};
  }
  return std::nullopt;
}

std::optional<Conflict> alpha_conflict(const Writer& writer, const OutputSettings& settings) {
  const bool is_asked_for = settings.alpha.value_or(nullptr) != nullptr;
  const bool is_fourth_value = settings.content.parts.size() == 4;
  if (is_asked_for && is_fourth_value)
    return Conflict{{"alpha", "map"}, "a list of four values leaves no room for alpha; use 'alpha: none'"};
  if ((!is_asked_for && !is_fourth_value) || holds_alpha(writer, settings)) return std::nullopt;
  const BlockCodec* codec = codec_for(writer, settings);
  const std::string& holder = codec != nullptr ? codec->name : writer.name;
  const std::string remedy = codec != nullptr ? "'codec: none'" : "another format";
  if (is_fourth_value) return Conflict{{"map"}, holder + " has no fourth channel; list three values, or use " + remedy};
  return Conflict{{"alpha", "codec", "compression"}, holder + " has no alpha; use 'alpha: none' or " + remedy};
}

std::optional<Conflict> height_bytes_conflict(const Writer& writer, const OutputSettings& settings) {
  if (settings.height_bytes() == nullptr) return std::nullopt;
  const std::string name = "'encoding: " + kEncodingNames.of(settings.vectors.encoding) + "'";
  if (writer.lossy) {
    return Conflict{
        {"encoding"},
        fmt::format("{} is lossy, which would ruin the heights of {}; write PNG or WebP", writer.name, name)};
  }
  if (depth_for(writer, settings) == Depth::u8) return std::nullopt;
  return Conflict{{"depth", "encoding"}, name + " is three bytes; write PNG, WebP or TIFF, with 'depth: 8'"};
}

std::optional<Conflict> sign_conflict(const Writer& writer, const OutputSettings& settings, bool z_can_be_negative) {
  if (!settings.content.is_vector()) return std::nullopt;
  const Encoding stored = stored_encoding(writer, settings);
  const bool keeps_sign = stored == Encoding::xyz || stored == Encoding::octahedral;
  const bool third_is_z = settings.vectors.axes()[2] == SignedAxis{.axis = 2};
  if (keeps_sign || (third_is_z && !z_can_be_negative)) return std::nullopt;
  const bool is_asked_for = stored == settings.vectors.encoding;
  const std::string holder =
      is_asked_for ? "'encoding: " + kEncodingNames.of(stored) + "'" : codec_for(writer, settings)->name;
  return Conflict{
      {"encoding", "swizzle", "up", "space", "compression"},
      fmt::format("{} cannot hold these normals, whose third component can be negative; use 'encoding: octahedral'{}",
                  holder, z_can_be_negative ? " or 'space: tangent'" : ", or keep z third")};
}

}  // namespace

std::vector<Conflict> find_conflicts(const Writer& writer, const OutputSettings& settings, bool z_can_be_negative) {
  std::vector<Conflict> conflicts;
  if (writer.kind == Writer::Kind::point_list) return conflicts;
  for (const std::optional<Conflict>& conflict :
       {codec_conflict(writer, settings), zstd_conflict(writer, settings), depth_conflict(writer, settings),
        alpha_conflict(writer, settings), height_bytes_conflict(writer, settings),
        sign_conflict(writer, settings, z_can_be_negative)}) {
    if (conflict) conflicts.push_back(*conflict);
  }
  return conflicts;
}

}  // namespace normbake
