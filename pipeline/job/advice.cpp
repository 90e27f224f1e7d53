#include "pipeline/job/advice.h"

#include "pipeline/kernels/kernel_table.h"

namespace normbake {
namespace {

/// `name` may be spelled as a flag.
std::vector<std::string> kernels_with_option(std::string_view name) {
  const auto is_it = [&](const Option* option) { return bare_word(option->name) == bare_word(name); };
  std::vector<std::string> owners;
  for (const KernelType& kernel : kernel_types()) {
    if (std::ranges::any_of(options_of(kernel), is_it)) owners.push_back(kernel.name);
  }
  return owners;
}

}  // namespace

Advice advise_on(std::string_view word, std::span<const KnownName> known) {
  std::vector<Suggestion> suggestions = suggest_by_meaning(word, known);
  if (suggestions.empty()) {
    // The option of another kernel is no typo.
    const std::vector<std::string> owners = kernels_with_option(word);
    if (!owners.empty()) return {.text = "it belongs on a " + list_choices(owners) + " job"};
    suggestions = suggest_by_spelling(word, known);
  }
  if (suggestions.empty()) return {};
  return {suggestions, did_you_mean(suggestions)};
}

}  // namespace normbake
