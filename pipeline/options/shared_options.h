#pragma once

#include "pipeline/options/option.h"

namespace normbake {

/// An option that does not belong to one kernel.
struct SharedOption {
  enum class Needs { nothing, an_input, heights };

  Option option;
  Needs needs;

  [[nodiscard]] bool suits(InputRole role) const;
};

/// Those of inputs, of tiles and of outputs, in this order.
[[nodiscard]] const std::vector<SharedOption>& shared_options();

}  // namespace normbake
