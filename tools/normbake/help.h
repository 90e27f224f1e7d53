#pragma once

#include "tools/normbake/command.h"

namespace normbake {

enum class HelpLength : uint8_t { brief, full };

/// Of the program, if `command` is null.
void print_help(const Command* command, HelpLength length);

}  // namespace normbake
