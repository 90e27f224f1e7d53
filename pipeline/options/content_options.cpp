// What an output holds.
#include "pipeline/formats/record.h"
#include "pipeline/options/shared_options.h"

namespace normbake {

std::vector<SharedOption> content_options() {
  using enum Option::Group;
  using enum SharedOption::Needs;
  // clang-format off
  return {
    shared("convention", output, nothing, choice_type(kConventionNames), NORMBAKE_FIELD(output.vectors.convention), "opengl",
        "directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl."),
    shared("up", output, nothing, choice_type(kUpAxisNames), NORMBAKE_FIELD(output.vectors.up), "z",
        "The axis that points up: y stores (x, z, -y), and x stores (z, y, -x)."),
    shared("swizzle", output, nothing, swizzle_type(), NORMBAKE_FIELD(output.vectors.swizzle), "x,y,z",
        "Reorders and negates the components."),
    shared("encoding", output, nothing, choice_type(kEncodingNames), NORMBAKE_FIELD(output.vectors.encoding), "xyz",
        "Three values for a vector, or two."),
    shared("range", output, nothing, choice_type(kRangeNames), NORMBAKE_FIELD(output.vectors.range), "unsigned",
        "unsigned stores (v + 1)/2; signed stores v, and needs floats."),
    shared("alpha", output, nothing, choice_type(kAlphaNames), NORMBAKE_FIELD(output.alpha),
        "(mask for sphere, centroid and inputs that declare nodata, else none)",
        "The alpha channel, never premultiplied. height is the value before amplitude."),
  };
  // clang-format on
}

}  // namespace normbake
