#include "normbake/options.h"

#include "pipeline/inspect/info.h"
#include "pipeline/kernels/kernel_table.h"
#include "pipeline/options/common_options.h"

namespace normbake {
namespace {

const char* heading_of(Option::Group group) {
  if (group == Option::Group::input) return "Input";
  if (group == Option::Group::tiles) return "Tile sets";
  return group == Option::Group::kernel ? "Kernel" : "Output";
}

std::vector<OptionInfo> describe(const std::vector<const Option*>& options) {
  std::vector<OptionInfo> described;
  described.reserve(options.size());
  for (const Option* option : options) {
    described.push_back({.name = option->name,
                         .flag = flag_for(option->name),
                         .group = heading_of(option->group),
                         .help = option->help,
                         .accepts = option->syntax.accepts,
                         .words = option->syntax.words,
                         .default_value = option->default_in_words(""),
                         .is_switch = option->is_switch(),
                         .is_common = is_common_option(option->name)});
  }
  return described;
}

}  // namespace

std::vector<KernelInfo> kernels() {
  std::vector<KernelInfo> all;
  for (const KernelType& kernel : kernel_types()) {
    all.push_back({.name = kernel.name,
                   .summary = kernel.summary,
                   .examples = kernel.examples,
                   .has_input = kernel.input != InputRole::none,
                   .options = describe(options_of(kernel))});
  }
  return all;
}

std::vector<OptionInfo> reading_options() { return describe(options_that_change_the_reading()); }

}  // namespace normbake
