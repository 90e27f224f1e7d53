#include "pipeline/kernels/kernel_table.h"

#include "core/table_entry.h"
#include "pipeline/options/shared_options.h"

namespace normbake {

const std::vector<KernelType>& kernel_types() {
  static const std::vector<KernelType> table{
      NORMBAKE_ENTRY(KernelType, describe_planar),  NORMBAKE_ENTRY(KernelType, describe_spherical),
      NORMBAKE_ENTRY(KernelType, describe_sphere),  NORMBAKE_ENTRY(KernelType, describe_centroid),
      NORMBAKE_ENTRY(KernelType, describe_convert),
  };
  return table;
}

namespace {

std::vector<const Option*> by_group(std::vector<const Option*> options) {
  std::ranges::stable_sort(options, {}, &Option::group);
  return options;
}

}  // namespace

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const KernelType& kernel : kernel_types()) names.push_back(kernel.name);
  return names;
}

const KernelType* find_kernel(std::string_view name) {
  const auto found = std::ranges::find(kernel_types(), lower_case(trimmed(name)), &KernelType::name);
  return found == kernel_types().end() ? nullptr : &*found;
}

std::vector<const Option*> options_of(const KernelType& kernel) {
  std::vector<const Option*> options;
  for (const SharedOption& shared : shared_options()) {
    if (shared.suits(kernel.input)) options.push_back(&shared.option);
  }
  for (const Option& option : kernel.options) options.push_back(&option);
  return by_group(std::move(options));
}

std::vector<const Option*> all_options() {
  std::vector<const Option*> options;
  for (const SharedOption& shared : shared_options()) options.push_back(&shared.option);
  for (const KernelType& kernel : kernel_types()) {
    for (const Option& option : kernel.options) options.push_back(&option);
  }
  return by_group(std::move(options));
}

const Option* find_option(std::string_view name, const KernelType& kernel) {
  for (const Option* option : options_of(kernel)) {
    if (option->name == name) return option;
  }
  return nullptr;
}

Settings default_settings(const KernelType& kernel) {
  Settings settings{.kernel = kernel.settings};
  settings.canonical["kernel"] = kernel.name;
  for (const Option* option : options_of(kernel)) {
    if (option->has_fixed_default()) option->set(option->default_text, settings);
  }
  return settings;
}

}  // namespace normbake
