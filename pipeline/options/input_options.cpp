// How an input is read.
#include "pipeline/formats/decoder.h"
#include "pipeline/options/shared_options.h"

namespace normbake {

std::vector<SharedOption> input_options() {
  using enum Option::Group;
  using enum SharedOption::Needs;
  using enum SampleType;
  // clang-format off
  return {
    shared("channel", input, heights, channel_type(), NORMBAKE_FIELD(read.channel), "(the only one that varies, else luma)",
        "The channel that holds the height, or the netCDF variable, GeoPackage table or GeoTIFF in a zip that does. "
        "luma is Rec. 709 on the stored R, G and B."),
    shared("values", input, heights,
        choices<Values>({{"unit", Values::unit}, {"stored", Values::stored}, {"two-byte", Values::two_byte},
                         {"terrain-rgb", Values::terrain_rgb}, {"terrarium", Values::terrarium}}),
        NORMBAKE_FIELD(read.values), "(unit for unsigned integers without georeferencing, else stored)",
        "What the samples mean. unit scales integers to 0..1; stored applies the file's scale, offset and unit; "
        "two-byte joins two 8-bit channels into 16 bits."),
    shared("nodata", input, heights, nodata_type(), NORMBAKE_FIELD(read.nodata), "(the file's value or mask, fill values, and a sprite's backdrop)",
        "What marks a void: a stored value, or alpha 0. NaN and infinity always do."),
    shared("raw_size", input, an_input, size_type(), NORMBAKE_FIELD(read.raw_size), "(square, from the file's length)",
        "The size of a file without a header."),
    shared("raw_type", input, an_input,
        choices<RawType>({{"u8", {u8}}, {"u16le", {u16}}, {"u16be", {u16, true}}, {"i16le", {i16}},
                          {"i16be", {i16, true}}, {"f32le", {f32}}, {"f32be", {f32, true}}}),
        NORMBAKE_FIELD(read.raw_type), "(.r8 u8, .r16 and .raw u16, .r32 f32, in the byte order that the samples show)",
        "The samples of a file without a header."),
    shared("raw_channels", input, an_input, integer_type(1, 4), NORMBAKE_FIELD(read.raw_channels), "(1)",
        "The interleaved channels of a file without a header: grey, grey and alpha, RGB or RGBA."),
    shared("flip_y", input, an_input, boolean_type(), NORMBAKE_FIELD(read.flip_y), "false",
        "The input's rows run from bottom to top."),
  };
  // clang-format on
}

}  // namespace normbake
