#pragma once

#include <optional>

#include "core/maps/map.h"
#include "core/pack/vector_format.h"

namespace normbake {

enum class Compression { fast, small, none };

/// What the user says about an output. What is left open follows from the format and the input.
struct OutputSettings {
  VectorFormat vectors;
  std::optional<const Map*> alpha;  ///< null for no alpha
  std::optional<Depth> depth;
  Compression compression = Compression::fast;
  std::optional<bool> mips;
};

}  // namespace normbake
