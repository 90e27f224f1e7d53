#include <cstdio>

#include "tools/normbake/command.h"

namespace normbake {

Command schema_command() {
  return {"schema",
          "Print the JSON Schema of job files.",
          {"schema > job.schema.json"},
          {{"--markdown", "", "Print the options as a reference page instead."}},
          [](const Arguments& arguments) -> Action {
            return [&arguments] {
              std::fputs((arguments.is_on("--markdown") ? option_reference() : job_schema()).c_str(), stdout);
              return kSucceeded;
            };
          }};
}

}  // namespace normbake
