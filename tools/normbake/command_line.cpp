#include "tools/normbake/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

namespace normbake {
namespace {

constexpr size_t kHelpColumn = 26;

std::string wrapped(const std::string& text) {
  constexpr size_t kWidth = 64;  // newer versions of CLI11 would wrap longer lines again
  std::string lines;
  size_t length = 0;
  for (const std::string& word : split(text, ' ')) {
    const bool breaks = length + word.size() >= kWidth;
    if (length > 0) lines += breaks ? '\n' : ' ';
    length = (breaks ? 0 : length + 1) + word.size();
    lines += word;
  }
  return lines;
}

void add_parameter(CLI::App& app, const Parameter& parameter, Arguments& arguments) {
  const std::string name = parameter.name;
  CLI::Option* option = nullptr;
  if (parameter.value_name.empty()) {
    const auto store = [&arguments, name](int64_t sum) { arguments.values[name] = {sum > 0 ? "true" : "false"}; };
    option = app.add_flag_function(name, store, wrapped(parameter.help));
  } else {
    const auto store = [&arguments, name](const CLI::results_t& values) {
      arguments.values[name] = values;
      return true;
    };
    option = app.add_option(name == "--output" ? "-o,--output" : name, store, wrapped(parameter.help))
                 ->option_text(parameter.value_name);
    if (parameter.repeats) option->expected(1, -1)->allow_extra_args(!name.starts_with('-'));
  }
  option->group(parameter.group);
}

bool is_switch_of_jobs(const std::string& flag) {
  for (const KernelInfo& kernel : kernels()) {
    const auto option = std::ranges::find(kernel.options, flag, &OptionInfo::flag);
    if (option != kernel.options.end() && option->is_switch) return true;
  }
  return false;
}

/// Lets a switch take its value as the next word, as in `--mips false`.
std::vector<std::string> reversed_for_parser(std::span<const std::string> words) {
  std::vector<std::string> joined;
  for (const std::string& word : words) {
    if (!joined.empty() && to_boolean(word).has_value() && is_switch_of_jobs(joined.back())) {
      joined.back() += "=" + word;
    } else {
      joined.push_back(word);
    }
  }
  std::ranges::reverse(joined);
  return joined;
}

/// What to do about a word that is no flag of the command, or without a command, no command.
std::string advice_for(std::string_view word, const Command* command) {
  std::vector<Parameter> parameters = common_parameters();
  std::vector<KnownName> known{{"--help"}, {"--version"}};
  if (command == nullptr) {
    for (const Command& other : commands()) known.push_back({other.name});
  } else {
    parameters.insert(parameters.end(), command->parameters.begin(), command->parameters.end());
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.name.starts_with('-')) known.push_back({parameter.name, parameter.words});
  }
  if (std::string advice = advice_on_name(word, known); !advice.empty()) return advice;
  return fmt::format("see 'normbake {}--help'", command != nullptr ? command->name + " " : "");
}

Error unexpected(const std::string& word, const Command* command) {
  if (command != nullptr && !word.starts_with('-'))
    return Error(fmt::format("'{}' is one argument too many; for example: normbake {}", word, command->examples[0]));
  return Error(fmt::format("unknown {} '{}'; {}", word.starts_with('-') ? "flag" : "command", word,
                           advice_for(word.substr(0, word.find('=')), command)));
}

void add_common_parameters(CLI::App& app, Arguments& arguments) {
  for (const Parameter& parameter : common_parameters()) add_parameter(app, parameter, arguments);
  app.set_help_flag("-h,--help", "Print this help.")->group("Everywhere");
  app.set_version_flag("--version", std::string("normbake ") + version(), "Print the version.")->group("Everywhere");
}

const Command* chosen_command(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return chosen.empty() ? nullptr : &*std::ranges::find(commands(), chosen[0]->get_name(), &Command::name);
}

/// The examples are no footer, which CLI11 may fill like prose.
void print_help(const CLI::App& app) {
  const std::vector<std::string> general{"planar rock_height.png -o rock_normal.png --edge wrap", "run assets.yaml",
                                         "planar --help"};
  const Command* command = chosen_command(app);
  fmt::print("{}Examples:\n", app.help());
  for (const std::string& example : command != nullptr ? command->examples : general)
    fmt::print("  normbake {}\n", example);
}

}  // namespace

const Command* parse_command_line(std::span<const std::string> words, Arguments& arguments) {
  CLI::App app(
      "Bakes normal maps from height maps, planets and 2D terrain.\nExit status: 0 success, 1 a bake or a check "
      "failed, 2 bad usage or a bad job file.",
      "normbake");
  app.allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->column_width(kHelpColumn);
  add_common_parameters(app, arguments);
  for (const Command& command : commands()) {
    CLI::App& sub = *app.add_subcommand(command.name, command.summary)->group("Commands");
    // Describing all commands to the parser would take a tenth of the time of a small bake.
    if (std::ranges::find(words, command.name) == words.end()) continue;
    for (const Parameter& parameter : command.parameters) add_parameter(sub, parameter, arguments);
    add_common_parameters(sub, arguments);
  }
  try {
    app.parse(reversed_for_parser(words));
  } catch (const CLI::CallForHelp&) {
    print_help(app);
    return nullptr;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see --help");
  }

  const Command* command = chosen_command(app);
  for (const std::string& word : app.remaining(true)) {
    if (word != "--") throw unexpected(word, command);
  }
  if (command == nullptr) throw Error("name a command; see 'normbake --help'");
  for (const Parameter& parameter : command->parameters) {
    if (parameter.required && !arguments.find(parameter.name)) {
      throw Error(fmt::format("{} is missing; for example: normbake {}", parameter.name, command->examples[0]));
    }
  }
  return command;
}

}  // namespace normbake
