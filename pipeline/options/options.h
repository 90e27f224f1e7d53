#pragma once

#include "pipeline/options/option_types.h"

namespace normbake {

/// One row of the option table, which drives job files, flags, help, the schema, the reference page
/// and the up-to-date check.
struct Option {
  enum class Group { input, tiles, kernel, output };

  std::string name;
  Group group;
  std::vector<KernelKind> kernels;
  Syntax syntax;
  std::string default_text;  ///< in brackets if it describes the default rather than being a value
  std::string help;
  /// Stores the value and returns its canonical spelling, or nothing if it does not fit the syntax.
  std::function<std::optional<std::string>(const Value&, Settings&)> store;
  std::string instead_of;  ///< another option that sets the same thing

  [[nodiscard]] bool applies_to(KernelKind kernel) const { return std::ranges::find(kernels, kernel) != kernels.end(); }
  [[nodiscard]] bool has_fixed_default() const { return !default_text.starts_with('('); }
  [[nodiscard]] std::string default_in_words(const std::string& quote) const {
    return has_fixed_default() ? quote + default_text + quote : default_text.substr(1, default_text.size() - 2);
  }
  [[nodiscard]] bool is_switch() const { return syntax.words == std::vector<std::string>{"true", "false"}; }
  [[nodiscard]] std::string flag() const { return "--" + replace_all(name, "_", "-"); }

  /// Throws an error that says where the value stands and what would do instead.
  void apply(const Value::Entry& entry, Settings& settings) const;
};

[[nodiscard]] const std::vector<Option>& options();
[[nodiscard]] const Option* find_option(std::string_view name, KernelKind kernel);
[[nodiscard]] Settings default_settings(KernelKind kernel);

}  // namespace normbake
