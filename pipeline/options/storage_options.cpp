// How an output stores what it holds.
#include "pipeline/formats/record.h"
#include "pipeline/options/shared_options.h"

namespace normbake {

std::vector<SharedOption> storage_options() {
  using enum Option::Group;
  using enum SharedOption::Needs;
  // clang-format off
  return {
    shared("depth", output, nothing, choice_type(kDepthNames), NORMBAKE_FIELD(output.depth), "(PNG and TIFF 16, EXR half, others 8; some maps have their own)",
        "The sample type."),
    shared("compression", output, nothing,
        choices<Compression>({{"fast", Compression::fast}, {"small", Compression::small}, {"none", Compression::none}}),
        NORMBAKE_FIELD(output.compression), "fast", "Speed against size. DDS and KTX2 hold BC5 unless it is none."),
    shared("mips", output, nothing, boolean_type(), NORMBAKE_FIELD(output.mips), "(true for DDS and KTX2)",
        "Mip levels, in DDS, KTX2, EXR and TIFF."),
  };
  // clang-format on
}

}  // namespace normbake
