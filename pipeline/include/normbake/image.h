#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "normbake/job.h"

namespace normbake {

/// An image in the caller's memory: rows from the top without gaps, with the channels interleaved.
/// It means what a file of these samples would.
struct ImageView {
  Size size;
  int channels = 1;  ///< grey, grey and alpha, RGB or RGBA
  std::variant<std::span<const uint8_t>, std::span<const uint16_t>, std::span<const int16_t>, std::span<const float>,
               std::span<const double>>
      samples = {};
};

/// The samples that a TIFF output would hold, laid out as in an `ImageView`.
struct BakedImage {
  Size size;
  int channels = 0;
  std::variant<std::vector<uint8_t>, std::vector<uint16_t>, std::vector<float>> samples;  ///< by the option `depth`
  std::string scale;  ///< the amplitude and ground size used, in words
  std::string warning;
};

/// One job from memory to memory, on every core. A kernel without input takes an empty view. Throws `Error`.
/// Of `run`, only `threads`, `memory` and `cancel` count.
[[nodiscard]] BakedImage bake_image(const std::string& kernel, const ImageView& input, const Options& options = {},
                                    const RunOptions& run = {});

}  // namespace normbake
