#pragma once

#include "pipeline/kernels/kernel_type.h"

namespace normbake {

[[nodiscard]] const std::vector<KernelType>& kernel_types();
[[nodiscard]] std::vector<std::string> kernel_names();
/// Whatever the name's case; null if there is none such.
[[nodiscard]] const KernelType* find_kernel(std::string_view name);

/// The shared options that suit the kernel and its own, by group.
[[nodiscard]] std::vector<const Option*> options_of(const KernelType& kernel);
/// Those of all kernels, by group. Several kernels may each have one of the same name.
[[nodiscard]] std::vector<const Option*> all_options();
[[nodiscard]] const Option* find_option(std::string_view name, const KernelType& kernel);
[[nodiscard]] Settings default_settings(const KernelType& kernel);

}  // namespace normbake
