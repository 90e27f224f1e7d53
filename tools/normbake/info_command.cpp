#include "tools/normbake/console.h"

namespace normbake {

Command info_command() {
  std::vector<Parameter> parameters{positional("IN", "A height map or elevation file.")};
  for (const OptionInfo& option : reading_options()) parameters.push_back(parameter_of(option));
  return {"info",
          "Show how a file will be read.",
          {"info N46E007.hgt", "info mars.img --raw-size 1440x720 --raw-type i16be --radius 3396000"},
          parameters,
          [](const Arguments& arguments) -> Action {
            const Options reading = arguments.options(reading_options());
            check_reading_options(reading);
            return [&arguments, reading] {
              print_description(describe_input(arguments.at("IN"), reading, arguments.run));
              return kSucceeded;
            };
          }};
}

}  // namespace normbake
