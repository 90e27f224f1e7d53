#pragma once

#include <string>

namespace normbake {

/// The JSON Schema (draft 7) of a job file, in its usual spelling.
[[nodiscard]] std::string job_schema();

/// The option table as a Markdown page.
[[nodiscard]] std::string option_reference();

}  // namespace normbake
