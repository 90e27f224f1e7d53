#include "pipeline/formats/decoder.h"

#include <fmt/core.h>

namespace normbake {

Size checked_size(const Path& path, int64_t width, int64_t height) {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide) {
    throw Error(path, fmt::format("its size, {}x{}, is outside the limit of 1 to {} pixels a side; "
                                  "if that is no damage, cut it into tiles",
                                  width, height, kMaxSide));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace normbake
