#include "pipeline/options/options.h"

#include <fmt/ranges.h>

#include "pipeline/formats/decoder.h"
#include "pipeline/formats/record.h"
#include "pipeline/job/advice.h"

namespace normbake {

const Names<KernelKind> kKernelNames{{{"planar", KernelKind::planar},
                                      {"spherical", KernelKind::spherical},
                                      {"sphere", KernelKind::sphere},
                                      {"centroid", KernelKind::centroid}}};

namespace {

template <class T, class Field>
Option row(std::string name, Option::Group group, std::vector<KernelKind> kernels, const OptionType<T>& type,
           Field field, std::string default_text, std::string help, std::string instead_of = {}) {
  const auto store = [parse = type.parse, field](const Value& value, Settings& settings) -> std::optional<std::string> {
    const std::optional<Parsed<T>> parsed = parse(value);
    if (!parsed) return std::nullopt;
    field(settings) = parsed->value;
    return parsed->canonical;
  };
  return {std::move(name), group, std::move(kernels),   type.syntax, std::move(default_text),
          std::move(help), store, std::move(instead_of)};
}

template <class T>
OptionType<T> choices(std::vector<std::pair<std::string, T>> entries) {
  return choice_type(Names<T>{std::move(entries)});
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name
#define FIELD(member) \
  [](Settings & settings) -> auto& { return settings.member; }
// NOLINTEND(bugprone-macro-parentheses)

std::vector<Option> make_table() {
  using enum Option::Group;
  using enum KernelKind;
  using enum SampleType;
  const std::vector heights{planar, spherical};
  const std::vector readers{planar, spherical, centroid};
  const std::vector all{planar, spherical, sphere, centroid};
  const OptionType<double> length = number_type(1e-12, 1e12);
  // clang-format off
  return {
    row("channel", input, heights, channel_type(), FIELD(read.channel), "(the only one that varies, else luma)",
        "The channel that holds the height. luma is Rec. 709 on the stored R, G and B."),
    row("values", input, heights,
        choices<Values>({{"unit", Values::unit}, {"stored", Values::stored}, {"two-byte", Values::two_byte},
                         {"terrain-rgb", Values::terrain_rgb}, {"terrarium", Values::terrarium}}),
        FIELD(read.values), "(unit for unsigned integers without georeferencing, else stored)",
        "What the samples mean. unit scales integers to 0..1; stored applies the file's scale, offset and unit; "
        "two-byte joins two 8-bit channels into 16 bits."),
    row("nodata", input, heights, nodata_type(), FIELD(read.nodata), "(the file's value or mask, fill values, and a sprite's backdrop)",
        "What marks a void: a stored value, or alpha 0. NaN and infinity always do."),
    row("raw_size", input, readers, size_type(), FIELD(read.raw_size), "(square, from the file's length)",
        "The size of a file without a header."),
    row("raw_type", input, readers,
        choices<RawType>({{"u8", {u8}}, {"u16le", {u16}}, {"u16be", {u16, true}}, {"i16le", {i16}},
                          {"i16be", {i16, true}}, {"f32le", {f32}}, {"f32be", {f32, true}}}),
        FIELD(read.raw_type), "(.r8 u8, .r16 and .raw u16, .r32 f32, in the byte order that the samples show)",
        "The samples of a file without a header."),
    row("raw_channels", input, readers, integer_type(1, 4), FIELD(read.raw_channels), "(1)",
        "The interleaved channels of a file without a header: grey, grey and alpha, RGB or RGBA."),
    row("flip_y", input, readers, boolean_type(), FIELD(read.flip_y), "false",
        "The input's rows run from bottom to top."),

    row("mosaic", tiles, readers, boolean_type(), FIELD(mosaic), "false",
        "The inputs are georeferenced tiles of one surface."),
    row("overlap", tiles, readers, integer_type(0, 4096), FIELD(overlap), "(what the tiles' edges show)",
        "How many edge samples neighbouring tiles of a pattern share: 1 for tiles of 2^n + 1."),
    row("flip_tile_y", tiles, readers, boolean_type(), FIELD(flip_tile_y), "false",
        "A pattern's {y} counts from the bottom."),
    row("tile_size", tiles, all, integer_type(16, kMaxSide), FIELD(tile_size), "(none)",
        "Cuts outputs whose path has {x} and {y} into tiles of this many pixels a side."),

    row("amplitude", kernel, {planar}, amplitude_type(), FIELD(amplitude), "(1 for elevation data, 1% for a texture)",
        "The height of value 1 in the unit of pixel_size, or as a share of the image's width. Negative inverts."),
    row("pixel_size", kernel, {planar}, each_axis<2>(length, "x and y"), FIELD(pixel_size),
        "(from georeferencing or the tile address, else 1)", "The ground size of a pixel."),
    row("radius", kernel, {spherical}, length, FIELD(planet_radius), "(the CRS's semi-major axis, else 1)",
        "The sphere's radius at value 0."),
    row("amplitude", kernel, {spherical}, amplitude_type(), FIELD(amplitude),
        "(1 for elevation data, 1% for a texture)",
        "The height of value 1 in the unit of radius, or as a share of the radius. Negative inverts."),
    row("space", kernel, {spherical}, choices<Space>({{"object", Space::object}, {"tangent", Space::tangent}}),
        FIELD(space), "object", "The frame of the normals: the planet's, or east, north and up."),
    row("registration", kernel, {spherical},
        choices<Registration>({{"pixel", Registration::pixel}, {"grid", Registration::grid}}), FIELD(registration),
        "(from georeferencing, else pixel)",
        "grid: the first and last rows lie on the poles, and the last column repeats the first."),
    row("operator", kernel, heights,
        choices<Operator>({{"sobel", Operator::sobel}, {"central", Operator::central}, {"scharr", Operator::scharr},
                           {"prewitt", Operator::prewitt}, {"forward", Operator::forward}}),
        FIELD(stencil.op), "sobel", "How slopes are taken from neighbouring pixels."),
    row("blur", kernel, heights, blur_type(), FIELD(stencil.levels), "0",
        "Smooths the slopes: a Gaussian's sigma in pixels."),
    row("detail", kernel, heights, detail_type(), FIELD(stencil.levels), "(none)",
        "The weighted mean of the slopes at several blurs, instead of one.", "blur"),
    row("edge", kernel, {planar},
        each_axis<2>(choices<Edge>({{"extrapolate", Edge::extrapolate}, {"clamp", Edge::clamp}, {"wrap", Edge::wrap},
                                    {"mirror", Edge::mirror}}), "x and y"),
        FIELD(edge), "(extrapolate; a whole world wraps from east to west)",
        "What lies beyond the border. Use wrap for a texture that tiles."),

    row("size", kernel, {sphere}, size_type(), FIELD(size), "(required)", "The image's size."),
    row("radius", kernel, {sphere}, each_axis<3>(number_type(1e-3, 1e7), "one along each of X, Y and Z"),
        FIELD(semi_axes), "(half the shorter side)", "The semi-axes, in pixels."),
    row("center", kernel, {sphere}, point_type(), FIELD(center), "(the image's middle)",
        "The centre, in pixels from the top left corner."),

    row("radius", kernel, {centroid}, integer_type(1, kMaxCentroidRadius), FIELD(centroid.radius), "4",
        "The window's radius in pixels."),
    row("window", kernel, {centroid}, choices<Window>({{"disc", Window::disc}, {"square", Window::square}}),
        FIELD(centroid.window), "disc", "The window's shape. A square bends straight edges by up to 6.6 degrees."),
    row("solid", kernel, {centroid},
        choices<Solid>({{"dark", Solid::dark}, {"light", Solid::light}, {"opaque", Solid::opaque}}), FIELD(solid),
        "(opaque if any pixel is transparent; light under a black sky; else dark)",
        "Which pixels are ground. dark and light go by the largest of R, G and B."),
    row("threshold", kernel, {centroid}, number_type(0, 1), FIELD(centroid.threshold), "0.5",
        "A value from this one up is light, or opaque."),
    row("edge", kernel, {centroid},
        each_axis<2>(choices<MaskEdge>({{"clamp", MaskEdge::clamp}, {"wrap", MaskEdge::wrap},
                                        {"mirror", MaskEdge::mirror}, {"void", MaskEdge::empty},
                                        {"solid", MaskEdge::solid}}), "x and y"),
        FIELD(mask_edge), "clamp", "What lies beyond the border."),
    row("where", kernel, {centroid}, choices<Where>({{"window", Where::window}, {"surface", Where::surface}}),
        FIELD(centroid.where), "window", "Normals wherever the window gives one, or only on the surface pixels."),

    row("convention", output, all, choice_type(kConventionNames), FIELD(output.vectors.convention), "opengl",
        "directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl."),
    row("up", output, all, choice_type(kUpAxisNames), FIELD(output.vectors.up), "z",
        "The axis that points up: y stores (x, z, -y), and x stores (z, y, -x)."),
    row("swizzle", output, all, swizzle_type(), FIELD(output.vectors.swizzle), "x,y,z",
        "Reorders and negates the components."),
    row("encoding", output, all, choice_type(kEncodingNames), FIELD(output.vectors.encoding), "xyz",
        "Three values for a vector, or two."),
    row("range", output, all, choice_type(kRangeNames), FIELD(output.vectors.range), "unsigned",
        "unsigned stores (v + 1)/2; signed stores v, and needs floats."),
    row("alpha", output, all, choice_type(kAlphaNames), FIELD(output.alpha),
        "(mask for sphere, centroid and inputs that declare nodata, else none)",
        "The alpha channel, never premultiplied. height is the value before amplitude."),
    row("depth", output, all, choice_type(kDepthNames), FIELD(output.depth), "(PNG and TIFF 16, EXR half, others 8)",
        "The sample type."),
    row("compression", output, all,
        choices<Compression>({{"fast", Compression::fast}, {"small", Compression::small}, {"none", Compression::none}}),
        FIELD(output.compression), "fast", "Speed against size. DDS and KTX2 hold BC5 unless it is none."),
    row("mips", output, all, boolean_type(), FIELD(output.mips), "(true for DDS and KTX2)",
        "Mip levels, in DDS, KTX2, EXR and TIFF."),
  };
  // clang-format on
}

#undef FIELD

}  // namespace

void Option::apply(const Value::Entry& entry, Settings& settings) const {
  const Value& value = *entry.value;
  const std::string shown = entry.place.line > 0 ? "'" + name + "'" : flag();
  std::optional<std::string> canonical;
  try {
    canonical = store(value, settings);
  } catch (const Error& error) {
    if (error.place().line > 0) throw;
    throw Error(entry.place, fmt::format("{}: {}", shown, error.what()));
  }
  if (canonical) {
    settings.canonical[instead_of.empty() ? name : instead_of] = *canonical;
    return;
  }
  const std::string given =
      value.kind == Value::Kind::list ? fmt::format("[{}]", fmt::join(items_of(value), ", ")) : value.text;
  const auto nearest = suggest_value(given, syntax.words);
  throw Error(entry.place, fmt::format("{} {}; it takes {}{}", shown,
                                       given.empty() ? "has no usable value" : "cannot be '" + given + "'",
                                       syntax.accepts, nearest ? "; did you mean '" + *nearest + "'?" : ""));
}

const std::vector<Option>& options() {
  static const std::vector<Option> table = make_table();
  return table;
}

const Option* find_option(std::string_view name, KernelKind kernel) {
  const auto found = std::ranges::find_if(
      options(), [&](const Option& option) { return option.name == name && option.applies_to(kernel); });
  return found == options().end() ? nullptr : &*found;
}

Settings default_settings(KernelKind kernel) {
  Settings settings;
  settings.canonical["kernel"] = kKernelNames.of(kernel);
  for (const Option& option : options()) {
    if (option.applies_to(kernel) && option.has_fixed_default())
      option.apply({option.name, {}, Value::scalar(option.default_text)}, settings);
  }
  return settings;
}

}  // namespace normbake
