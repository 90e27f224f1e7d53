// How an output stores what it holds.
#include "pipeline/formats/gpu/codec_choice.h"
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
        choices<Compression>({{"fast", Compression::fast}, {"small", Compression::small}, {"none", Compression::none},
                              {"zstd", Compression::zstd}}),
        NORMBAKE_FIELD(output.compression), "fast", "Speed against size. With none, DDS and KTX2 have no codec; zstd adds Zstandard to KTX2."),
    shared("codec", output, nothing, choice_type(codec_names()), NORMBAKE_FIELD(output.codec), "(bc5 for a vector or two values, bc4 for one, else none)",
        "The block compression of DDS and KTX2. Only KTX2 has eac and astc."),
    shared("dds_header", output, nothing, choices<DdsHeaderKind>({{"legacy", DdsHeaderKind::legacy}, {"dx10", DdsHeaderKind::dx10}}),
        NORMBAKE_FIELD(output.dds_header), "legacy", "How a DDS names its codec. More programs load the legacy header."),
    shared("mips", output, nothing, boolean_type(), NORMBAKE_FIELD(output.mips), "(true for DDS and KTX2)",
        "Mip levels, in DDS, KTX2, EXR and TIFF."),
  };
  // clang-format on
}

}  // namespace normbake
