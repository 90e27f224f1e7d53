#include "tools/normbake/console.h"

namespace normbake {
namespace {

bool is_planet_radius(const Option& option) {
  return option.name == "radius" && option.applies_to(KernelKind::spherical);
}

bool changes_the_reading(const Option& option) {
  return is_planet_radius(option) ||
         (option.applies_to(KernelKind::planar) &&
          (option.group == Option::Group::input || option.name == "amplitude" || option.name == "pixel_size"));
}

}  // namespace

Command info_command() {
  std::vector<Parameter> parameters{positional("IN", "A height map or elevation file.")};
  for (const Option& option : options()) {
    if (changes_the_reading(option)) parameters.push_back(parameter_of(option));
  }
  return {
      "info",
      "Show how a file will be read.",
      {"info N46E007.hgt", "info mars.img --raw-size 1440x720 --raw-type i16be --radius 3396000"},
      parameters,
      [](const Arguments& arguments) -> Action {
        Settings settings = default_settings(KernelKind::planar);
        for (const Option& option : options()) {
          const auto text = arguments.find(option.flag());
          if (text && changes_the_reading(option)) option.apply({option.name, {}, Value::scalar(*text)}, settings);
        }
        return [&arguments, settings] {
          print_facts(describe_input(arguments.at("IN"), settings, arguments.run.memory, Cancel(arguments.run.cancel)));
          return kSucceeded;
        };
      }};
}

}  // namespace normbake
