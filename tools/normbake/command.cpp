#include "tools/normbake/command.h"

#include <fmt/core.h>

#include <cmath>

#include "normbake/simd.h"
#include "pipeline/job/advice.h"

namespace normbake {
namespace {

/// "512M", "1.5GB" or "2GiB", all in powers of 1024.
uint64_t parse_memory(const std::string& given) {
  const std::string text = lower_case(given);
  const size_t digits = std::min(text.find_first_not_of("0123456789. "), text.size());
  const std::string unit = text.substr(digits);
  const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  const double number = to_number(text.substr(0, digits)).value_or(0);
  const bool valid =
      power != std::string_view::npos && (unit.size() < 2 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  const double bytes = valid ? number * std::pow(1024, power) : 0;
  if (bytes < 1 || bytes > 1e18) throw Error("--memory cannot be '" + given + "'; it takes a size such as 512M or 4G");
  return static_cast<uint64_t>(bytes);
}

}  // namespace

Error bad_value(const std::string& flag, const std::string& text, const Syntax& syntax) {
  const std::optional<std::string> meant = suggest_value(text, syntax.words);
  return Error(fmt::format("{} cannot be '{}'; it takes {}{}", flag, text, syntax.accepts,
                           meant ? "; " + did_you_mean({{*meant}}) : ""));
}

std::optional<std::string> Arguments::find(const std::string& name) const {
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional(found->second.back());
}

const std::vector<Command>& commands() {
  static const std::vector<Command> all{run_command(),
                                        kernel_command(KernelKind::planar),
                                        kernel_command(KernelKind::spherical),
                                        kernel_command(KernelKind::sphere),
                                        kernel_command(KernelKind::centroid),
                                        info_command(),
                                        preview_command(),
                                        compare_command(),
                                        check_command(),
                                        merge_command(),
                                        schema_command(),
                                        completions_command()};
  return all;
}

std::vector<Parameter> common_parameters() {
  const std::string group = "Everywhere";
  return {{"--threads", "N", "Threads to use. Default: one for each core, within a container's quota.", group},
          {"--memory", "SIZE",
           "Memory for pixels and buffers, such as 512M or 4G. Default: half of the machine's or container's.", group},
          {"--simd", "TARGET", "The instruction set, instead of the best that this CPU has. Pixels stay the same.",
           group, simd_targets()},
          {"--quiet", "", "No progress and no line for each bake.", group}};
}

void apply_common_flags(Arguments& arguments) {
  arguments.run.threads = arguments.parsed("--threads", integer_type(1, 1024)).value_or(0);
  if (const auto memory = arguments.find("--memory")) arguments.run.memory = parse_memory(*memory);
  if (const auto target = arguments.find("--simd")) use_simd_target(lower_case(*target));
}

Parameter parameter_of(const Option& option) {
  constexpr std::array kGroups{"Input", "Tile sets", "Kernel", "Output"};
  const std::string group = kGroups[static_cast<size_t>(option.group)];
  const std::string fallback = option.default_in_words("");
  if (option.is_switch()) return {option.flag(), "", fmt::format("{} Default: {}.", option.help, fallback), group};
  return {option.flag(), "VALUE",
          fmt::format("{} Takes {}. Default: {}.", option.help, option.syntax.accepts, fallback), group,
          option.syntax.words};
}

Parameter positional(std::string name, std::string help) {
  return {.name = std::move(name), .value_name = "FILE", .help = std::move(help), .required = true};
}

}  // namespace normbake
