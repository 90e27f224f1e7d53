#pragma once

#include <fmt/core.h>

#include "normbake/error.h"
#include "normbake/plane.h"
#include "pipeline/text/text.h"

namespace normbake {

/// Work that does not fit its share of the memory. It may fit once nothing runs beside it.
class TooLittleMemory : public Error {
 public:
  TooLittleMemory(uint64_t needed, uint64_t budget)
      : Error(fmt::format("it needs {} of memory and may use {}; give --memory {}M, or save it as a tiled TIFF",
                          format_bytes(needed), format_bytes(budget), divide_up<uint64_t>(needed, 1 << 20))) {}
};

}  // namespace normbake
