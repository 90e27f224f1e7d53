#include "core/table_entry.h"
#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

const std::vector<BlockCodec>& block_codecs() {
  static const std::vector<BlockCodec> table{
      NORMBAKE_ENTRY(BlockCodec, bc5_codec),
      NORMBAKE_ENTRY(BlockCodec, bc4_codec),
  };
  return table;
}

}  // namespace normbake
