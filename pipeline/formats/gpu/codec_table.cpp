#include "core/table_entry.h"
#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

const std::vector<BlockCodec>& block_codecs() {
  // clang-format off
  static const std::vector<BlockCodec> table{
      NORMBAKE_ENTRY(BlockCodec, bc5_codec),
      NORMBAKE_ENTRY(BlockCodec, bc4_codec),
      NORMBAKE_ENTRY(BlockCodec, bc3nm_codec),
      NORMBAKE_ENTRY(BlockCodec, bc3_codec),
      NORMBAKE_ENTRY(BlockCodec, eac_rg11_codec),
      NORMBAKE_ENTRY(BlockCodec, eac_r11_codec),
      NORMBAKE_ENTRY(BlockCodec, astc_vector_codec),
      NORMBAKE_ENTRY(BlockCodec, astc_codec),
  };
  // clang-format on
  return table;
}

}  // namespace normbake
