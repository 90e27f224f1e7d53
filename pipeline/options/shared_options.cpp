#include "pipeline/options/shared_options.h"

#include "pipeline/formats/decoder.h"
#include "pipeline/formats/record.h"

namespace normbake {
namespace {

template <class T, class Field>
SharedOption row(const std::string& name, Option::Group group, SharedOption::Needs needs, const OptionType<T>& type,
                 Field field, const std::string& default_text, const std::string& help) {
  return {make_option(name, group, type, field, default_text, help), needs};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name
#define FIELD(member) \
  [](Settings & settings) -> auto& { return settings.member; }
// NOLINTEND(bugprone-macro-parentheses)

std::vector<SharedOption> make_table() {
  using enum Option::Group;
  using enum SharedOption::Needs;
  using enum SampleType;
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
    row("raw_size", input, an_input, size_type(), FIELD(read.raw_size), "(square, from the file's length)",
        "The size of a file without a header."),
    row("raw_type", input, an_input,
        choices<RawType>({{"u8", {u8}}, {"u16le", {u16}}, {"u16be", {u16, true}}, {"i16le", {i16}},
                          {"i16be", {i16, true}}, {"f32le", {f32}}, {"f32be", {f32, true}}}),
        FIELD(read.raw_type), "(.r8 u8, .r16 and .raw u16, .r32 f32, in the byte order that the samples show)",
        "The samples of a file without a header."),
    row("raw_channels", input, an_input, integer_type(1, 4), FIELD(read.raw_channels), "(1)",
        "The interleaved channels of a file without a header: grey, grey and alpha, RGB or RGBA."),
    row("flip_y", input, an_input, boolean_type(), FIELD(read.flip_y), "false",
        "The input's rows run from bottom to top."),

    row("mosaic", tiles, an_input, boolean_type(), FIELD(tiles.mosaic), "false",
        "The inputs are georeferenced tiles of one surface."),
    row("overlap", tiles, an_input, integer_type(0, 4096), FIELD(tiles.overlap), "(what the tiles' edges show)",
        "How many edge samples neighbouring tiles of a pattern share: 1 for tiles of 2^n + 1."),
    row("flip_tile_y", tiles, an_input, boolean_type(), FIELD(tiles.flip_tile_y), "false",
        "A pattern's {y} counts from the bottom."),
    row("tile_size", tiles, nothing, integer_type(16, kMaxSide), FIELD(tiles.tile_size), "(none)",
        "Cuts outputs whose path has {x} and {y} into tiles of this many pixels a side."),

    row("convention", output, nothing, choice_type(kConventionNames), FIELD(output.vectors.convention), "opengl",
        "directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl."),
    row("up", output, nothing, choice_type(kUpAxisNames), FIELD(output.vectors.up), "z",
        "The axis that points up: y stores (x, z, -y), and x stores (z, y, -x)."),
    row("swizzle", output, nothing, swizzle_type(), FIELD(output.vectors.swizzle), "x,y,z",
        "Reorders and negates the components."),
    row("encoding", output, nothing, choice_type(kEncodingNames), FIELD(output.vectors.encoding), "xyz",
        "Three values for a vector, or two."),
    row("range", output, nothing, choice_type(kRangeNames), FIELD(output.vectors.range), "unsigned",
        "unsigned stores (v + 1)/2; signed stores v, and needs floats."),
    row("alpha", output, nothing, choice_type(kAlphaNames), FIELD(output.alpha),
        "(mask for sphere, centroid and inputs that declare nodata, else none)",
        "The alpha channel, never premultiplied. height is the value before amplitude."),
    row("depth", output, nothing, choice_type(kDepthNames), FIELD(output.depth), "(PNG and TIFF 16, EXR half, others 8)",
        "The sample type."),
    row("compression", output, nothing,
        choices<Compression>({{"fast", Compression::fast}, {"small", Compression::small}, {"none", Compression::none}}),
        FIELD(output.compression), "fast", "Speed against size. DDS and KTX2 hold BC5 unless it is none."),
    row("mips", output, nothing, boolean_type(), FIELD(output.mips), "(true for DDS and KTX2)",
        "Mip levels, in DDS, KTX2, EXR and TIFF."),
  };
  // clang-format on
}

#undef FIELD

}  // namespace

bool SharedOption::suits(InputRole role) const {
  if (needs == Needs::heights) return role == InputRole::heights;
  if (needs == Needs::an_input) return role != InputRole::none;
  return true;
}

const std::vector<SharedOption>& shared_options() {
  static const std::vector<SharedOption> table = make_table();
  return table;
}

}  // namespace normbake
