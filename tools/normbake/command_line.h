#pragma once

#include <span>

#include "tools/normbake/command.h"

namespace normbake {

/// Fills `arguments` and returns the command, or null after printing the help or the version.
/// Throws for bad usage. `words` excludes the program's name.
[[nodiscard]] const Command* parse_command_line(std::span<const std::string> words, Arguments& arguments);

}  // namespace normbake
