#include "tools/normbake/command.h"

#include <fmt/core.h>

#include <cmath>

#include "normbake/simd.h"

namespace normbake {
namespace {

/// Of "m", "mb" or "mib" and the like, all in powers of 1024. 0 for what is no unit.
double bytes_in(const std::string& unit) {
  if (unit.empty()) return 1;
  const size_t power = std::string_view("bkmgt").find(unit[0]);
  const std::string rest = unit.substr(1);
  const bool has_usual_end = rest.empty() || rest == "b" || rest == "ib";
  return power != std::string_view::npos && has_usual_end ? std::pow(1024, power) : 0;
}

/// "512M", "1.5GB" or "2GiB".
uint64_t parse_memory(const std::string& given) {
  const std::string text = lower_case(given);
  const size_t digits = std::min(text.find_first_not_of("0123456789. "), text.size());
  const double bytes = to_number(text.substr(0, digits)).value_or(0) * bytes_in(text.substr(digits));
  if (bytes < 1 || bytes > 1e18) throw Error("--memory cannot be '" + given + "'; it takes a size such as 512M or 4G");
  return static_cast<uint64_t>(bytes);
}

std::vector<Command> list_commands() {
  std::vector<Command> all{run_command()};
  for (const KernelInfo& kernel : kernels()) all.push_back(kernel_command(kernel));
  all.insert(all.end(), {info_command(), preview_command(), compare_command(), check_command(), merge_command(),
                         schema_command(), completions_command()});
  return all;
}

}  // namespace

std::optional<std::string> Arguments::find(const std::string& name) const {
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional(found->second.back());
}

std::optional<int> Arguments::integer(const std::string& name, int least, int most) const {
  if (const auto text = find(name)) return read_integer(name, *text, least, most);
  return std::nullopt;
}

std::optional<double> Arguments::number(const std::string& name, double least, double most) const {
  if (const auto text = find(name)) return read_number(name, *text, least, most);
  return std::nullopt;
}

std::optional<std::string> Arguments::word(const std::string& name, const std::vector<std::string>& words) const {
  if (const auto text = find(name)) return read_word(name, *text, words);
  return std::nullopt;
}

Options Arguments::options(const std::vector<OptionInfo>& known) const {
  Options given;
  for (const OptionInfo& option : known) {
    if (const auto text = find(option.flag)) given[option.flag] = *text;
  }
  return given;
}

const std::vector<Command>& commands() {
  static const std::vector<Command> all = list_commands();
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
  arguments.run.threads = arguments.integer("--threads", 1, 1024).value_or(0);
  if (const auto memory = arguments.find("--memory")) arguments.run.memory = parse_memory(*memory);
  if (const auto target = arguments.find("--simd")) use_simd_target(lower_case(*target));
}

Parameter parameter_of(const OptionInfo& option) {
  if (option.is_switch) {
    return {.name = option.flag,
            .help = fmt::format("{} Default: {}.", option.help, option.default_value),
            .group = option.group};
  }
  return {.name = option.flag,
          .value_name = "VALUE",
          .help = fmt::format("{} Takes {}. Default: {}.", option.help, option.accepts, option.default_value),
          .group = option.group,
          .words = option.words};
}

Parameter positional(std::string name, std::string help) {
  return {.name = std::move(name), .value_name = "FILE", .help = std::move(help), .required = true};
}

}  // namespace normbake
