#include "pipeline/formats/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "pipeline/formats/decoder.h"
#include "pipeline/formats/record.h"
#include "pipeline/platform/plugin.h"

namespace normbake {
namespace {

std::unique_ptr<Encoder> make_oiio_encoder(OutputFile& file, const OutputLayout& layout) {
  std::unique_ptr<Encoder> encoder;
  NORMBAKE_PLUGIN("oiio", normbake_make_oiio_encoder)(file, layout, encoder);
  return encoder;
}

bool is_bc5(const Format& format, const OutputSettings& settings) {
  return format.kind == Format::Kind::gpu_texture && settings.compression != Compression::none;
}

bool holds_alpha(const Format& format, const OutputSettings& settings) {
  return format.alpha && !is_bc5(format, settings);
}

Packing plan_packing(const Format& format, const OutputSettings& settings, const BakeTraits& bake) {
  Packing packing{settings.vectors,
                  settings.alpha.value_or(bake.masked && holds_alpha(format, settings) ? Alpha::mask : Alpha::none),
                  settings.depth.value_or(format.depths[0]),
                  3,
                  format.order,
                  bake.height};
  Encoding& encoding = packing.vectors.encoding;
  if (is_bc5(format, settings)) {
    if (encoding == Encoding::xyz) encoding = Encoding::xy;
    packing.depth = Depth::f32;  // the block encoder does the quantising
    packing.order = SampleOrder::planes_reversed;
    packing.colors = 2;
  } else if (format.kind == Format::Kind::gpu_texture) {
    // GPUs have two and four channels, but not three.
    if (encoding != Encoding::xyz && format.two_channels && packing.alpha == Alpha::none) packing.colors = 2;
    if (packing.channels() == 3) packing.alpha = Alpha::opaque;
  } else if (encoding != Encoding::xyz && format.two_channels) {
    packing.colors = 2;
  }
  return packing;
}

}  // namespace

const std::vector<Format>& formats() {
  using enum Depth;
  using enum Format::Kind;
  constexpr int kPngReaderLimit = 1'000'000;  // libpng refuses more
  static const std::vector<Format> all{
      {"PNG", {".png"}, make_png_encoder, {u16, u8}, kPngReaderLimit, image, SampleOrder::interleaved_big_endian},
      {.name = "EXR",
       .extensions = {".exr"},
       .make_encoder = make_exr_encoder,
       .depths = {f16, f32},
       .max_side = kMaxSide,
       .order = SampleOrder::planes_reversed,
       .two_channels = true,
       .mips = true},
      {.name = "TIFF",
       .extensions = {".tif", ".tiff"},
       .make_encoder = make_tiff_encoder,
       .depths = {u16, u8, f32},
       .max_side = kMaxSide,
       .mips = true,
       .georeferenced = true},
      {.name = "DDS",
       .extensions = {".dds"},
       .make_encoder = make_dds_encoder,
       .depths = {u8},
       .max_side = 65532,
       .kind = gpu_texture,
       .mips = true},
      {.name = "KTX2",
       .extensions = {".ktx2"},
       .make_encoder = make_ktx2_encoder,
       .depths = {u8},
       .max_side = kMaxSide,
       .kind = gpu_texture,
       .two_channels = true,
       .mips = true},
      {"TGA", {".tga"}, make_oiio_encoder, {u8}, 65535},
      {.name = "JPEG",
       .extensions = {".jpg", ".jpeg"},
       .make_encoder = make_oiio_encoder,
       .depths = {u8},
       .max_side = 65500,
       .alpha = false},
      {.name = "WebP",
       .extensions = {".webp"},
       .make_encoder = make_webp_encoder,
       .depths = {u8},
       .max_side = 16383,
       .held_whole = true},
      {.name = "BMP",
       .extensions = {".bmp"},
       .make_encoder = make_oiio_encoder,
       .depths = {u8},
       .max_side = 23000,
       .alpha = false,
       .compression = false},
      {.name = "CSV",
       .extensions = {".csv"},
       .make_encoder = make_csv_encoder,
       .depths = {f32},
       .max_side = kMaxSide,
       .kind = point_list,
       .compression = false},
      {.name = "JSON",
       .extensions = {".json"},
       .make_encoder = make_json_encoder,
       .depths = {f32},
       .max_side = kMaxSide,
       .kind = point_list,
       .compression = false},
  };
  return all;
}

const Format* find_format(const Path& path) {
  const std::string name = lower_case(path.filename().string());
  for (const Format& format : formats()) {
    if (std::ranges::any_of(format.extensions, [&](const std::string& extension) { return name.ends_with(extension); }))
      return &format;
  }
  return nullptr;
}

const Format& format_of(const Path& path) {
  if (const Format* format = find_format(path)) return *format;
  std::vector<std::string> known;
  for (const Format& format : formats()) known.push_back(format.extensions[0]);
  throw Error(
      fmt::format("'{}' names no format that normbake writes; end it in {}", path.string(), list_choices(known)));
}

std::vector<std::string> Feature::format_names() const {
  std::vector<std::string> names;
  for (const Format& format : formats()) {
    if (is_in(format)) names.push_back(format.name);
  }
  return names;
}

Feature feature_set_by(std::string_view option) {
  static const std::map<std::string_view, Feature> special{
      {"mips", {"mip levels", [](const Format& format) { return format.mips; }}},
      {"compression", {"compression", [](const Format& format) { return format.compression; }}}};
  if (const auto found = special.find(option); found != special.end()) return found->second;
  return {"pixels", [](const Format& format) { return format.kind != Format::Kind::point_list; }};
}

std::vector<Conflict> find_conflicts(const Format& format, const OutputSettings& settings, bool z_can_be_negative) {
  std::vector<Conflict> conflicts;
  if (format.kind == Format::Kind::point_list) return conflicts;
  const Depth depth = settings.depth.value_or(format.depths[0]);
  if (std::ranges::find(format.depths, depth) == format.depths.end()) {
    std::vector<std::string> depths;
    for (const Depth known : format.depths) depths.push_back(kDepthNames.of(known));
    conflicts.push_back({{"depth"},
                         fmt::format("{} has no depth '{}'; use {}, or another format", format.name,
                                     kDepthNames.of(depth), list_choices(depths))});
  } else if (settings.vectors.range == Range::signed_unit && !is_float(depth)) {
    conflicts.push_back({{"range", "depth"}, "'range: signed' needs floats; write EXR, or TIFF with 'depth: float'"});
  }
  if (settings.alpha.value_or(Alpha::none) != Alpha::none && !holds_alpha(format, settings)) {
    conflicts.push_back({{"alpha", "compression"},
                         is_bc5(format, settings)
                             ? "BC5 has no alpha; use 'alpha: none' or 'compression: none'"
                             : format.name + " has no alpha; use 'alpha: none' or another format"});
  }
  const Encoding encoding = settings.vectors.encoding;
  const bool drops_sign = encoding == Encoding::xyz ? is_bc5(format, settings) : encoding != Encoding::octahedral;
  if (drops_sign && (z_can_be_negative || settings.vectors.axes()[2] != SignedAxis{2})) {
    conflicts.push_back(
        {{"encoding", "swizzle", "up", "space", "compression"},
         fmt::format(
             "{} cannot hold these normals, whose third component can be negative; use 'encoding: octahedral'{}",
             encoding == Encoding::xyz ? "BC5" : "'encoding: " + kEncodingNames.of(encoding) + "'",
             z_can_be_negative ? " or 'space: tangent'" : ", or keep z third")});
  }
  return conflicts;
}

OutputLayout plan_layout(const Path& path, const OutputSettings& settings, const BakeTraits& bake) {
  const Format& format = format_of(path);
  if (std::max(bake.size.width, bake.size.height) > format.max_side) {
    throw Error(path, fmt::format("{}x{} is too large for {}, which allows {} pixels a side; write TIFF, or tiles",
                                  bake.size.width, bake.size.height, format.name, format.max_side));
  }
  OutputLayout layout{bake.size, plan_packing(format, settings, bake), settings.compression};
  if (format.mips && settings.mips.value_or(format.kind == Format::Kind::gpu_texture))
    layout.levels = mip_level_count(bake.size);
  layout.band_rows = bake.band_rows;
  layout.description = RecordedFormat{layout.packing.vectors, layout.packing.alpha, bake.globe}.to_text();
  if (format.georeferenced) layout.georeference = bake.georeference;
  return layout;
}

}  // namespace normbake
