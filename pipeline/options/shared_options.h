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

/// A row of a table. `field` is a `NORMBAKE_FIELD`.
template <class T, class Field>
[[nodiscard]] SharedOption shared(const std::string& name, Option::Group group, SharedOption::Needs needs,
                                  const OptionType<T>& type, Field field, const std::string& default_text,
                                  const std::string& help) {
  return {make_option(name, group, type, field, default_text, help), needs};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name
#define NORMBAKE_FIELD(member) \
  [](Settings & settings) -> auto& { return settings.member; }
// NOLINTEND(bugprone-macro-parentheses)

/// Those of inputs, of tiles and of outputs, in this order.
[[nodiscard]] const std::vector<SharedOption>& shared_options();

}  // namespace normbake
