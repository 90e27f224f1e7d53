#pragma once

#include "normbake/array.h"
#include "pipeline/formats/encoder.h"

namespace normbake {

/// Whether two values get the third channel that a TIFF would give them.
enum class Padding { kept, dropped };

/// Packs the base level into the room that `provide_target` gives. `layout` outlives the encoder.
[[nodiscard]] std::unique_ptr<Encoder> encoder_into_array(const OutputLayout& layout, Padding padding,
                                                          const ProvideTarget& provide_target);

}  // namespace normbake
