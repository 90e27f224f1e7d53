#pragma once

// What jobs can say, for programs that offer it to people: as flags, as a form, as help.

#include <string>
#include <vector>

namespace normbake {

struct OptionInfo {
  std::string name;   ///< "pixel_size"
  std::string flag;   ///< "--pixel-size"
  std::string group;  ///< a heading: "Input", "Tile sets", "Kernel" or "Output"
  std::string help;
  std::string accepts;             ///< in words
  std::vector<std::string> words;  ///< the values that have names
  std::string default_value;       ///< or how it is found, in words
  bool is_switch = false;
  bool is_common = false;  ///< one of the few that most users need
};

struct KernelInfo {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  ///< command lines, without the program's name
  bool has_input = true;
  std::vector<OptionInfo> options;
};

[[nodiscard]] std::vector<KernelInfo> kernels();

/// Those that `describe_input` takes.
[[nodiscard]] std::vector<OptionInfo> reading_options();

/// The JSON Schema (draft 7) of a job file, in its usual spelling.
[[nodiscard]] std::string job_schema();

/// All options as a Markdown page.
[[nodiscard]] std::string option_reference();

}  // namespace normbake
