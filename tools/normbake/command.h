#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "normbake/run.h"
#include "pipeline/inspect/normal_map.h"
#include "pipeline/options/options.h"

namespace normbake {

enum ExitStatus : uint8_t { kSucceeded = 0, kFailed = 1, kBadUsage = 2 };

/// A flag, or a positional argument if its name has no dash.
struct Parameter {
  std::string name;
  std::string value_name;  ///< empty for a switch
  std::string help;
  std::string group = "Options";
  std::vector<std::string> words;  ///< for completion
  bool required = false;
  bool repeats = false;
};

[[nodiscard]] Error bad_value(const std::string& flag, const std::string& text, const Syntax& syntax);

/// What the user gave, by parameter name.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;
  RunOptions run;  ///< from the flags that every command has

  [[nodiscard]] std::optional<std::string> find(const std::string& name) const;
  [[nodiscard]] const std::string& at(const std::string& name) const { return values.at(name).front(); }
  [[nodiscard]] bool is_on(const std::string& name) const { return find(name) == "true"; }
  [[nodiscard]] InspectOptions inspect() const { return {run.memory, Cancel(run.cancel)}; }

  /// Throws if the value does not fit the type.
  template <class T>
  [[nodiscard]] std::optional<T> parsed(const std::string& name, const OptionType<T>& type) const {
    const std::optional<std::string> text = find(name);
    if (!text) return std::nullopt;
    const auto result = type.parse(*Value::scalar(*text));
    if (!result) throw bad_value(name, *text, type.syntax);
    return result->value;
  }
};

/// The work of a command whose arguments are valid. What it throws is a failure rather than bad usage.
using Action = std::function<ExitStatus()>;

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Parameter> parameters;
  /// Throws for bad usage. The arguments outlive the action.
  std::function<Action(const Arguments&)> prepare;
};

[[nodiscard]] Command run_command();
[[nodiscard]] Command kernel_command(KernelKind kernel);
[[nodiscard]] Command info_command();
[[nodiscard]] Command preview_command();
[[nodiscard]] Command compare_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command merge_command();
[[nodiscard]] Command schema_command();
[[nodiscard]] Command completions_command();

[[nodiscard]] const std::vector<Command>& commands();
[[nodiscard]] std::vector<Parameter> common_parameters();
/// Reads the common flags into `arguments.run`, and chooses the SIMD target.
void apply_common_flags(Arguments& arguments);

/// The flag for a row of the option table.
[[nodiscard]] Parameter parameter_of(const Option& option);
[[nodiscard]] Parameter positional(std::string name, std::string help);

}  // namespace normbake
