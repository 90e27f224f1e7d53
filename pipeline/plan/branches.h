#pragma once

#include <span>
#include <vector>

#include "pipeline/formats/encoder.h"

namespace normbake {

/// The outputs of a pass that have the same size and the same settings of maps. They share those maps and one chain
/// of reduced levels.
struct Branch {
  MapSettings maps;
  Reduction reduction;
  Planes carried;  ///< by the chain; empty if there is none
  int band_rows = 0;
  std::vector<size_t> outputs;
};

/// `size` is that of the pass.
[[nodiscard]] std::vector<Branch> branches_of(std::span<const OutputLayout* const> outputs, Size size);

}  // namespace normbake
