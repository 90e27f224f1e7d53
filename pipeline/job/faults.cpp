#include "pipeline/job/faults.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace normbake {

ErrorList::ErrorList(const std::vector<Error>& errors) : Error(errors.front()) {
  for (const Error& error : errors) messages_.emplace_back(error.what());
  text_ = fmt::format("{}", fmt::join(messages_, "\n"));
}

std::vector<std::string> messages_of(const std::exception& error) {
  if (const auto* list = dynamic_cast<const ErrorList*>(&error)) return list->messages();
  return {error.what()};
}

void Faults::add(const Error& error, const std::string& topic) {
  const Place& place = error.place();
  if (!seen_.emplace(place.file, place.line, place.column, topic).second) return;
  if (errors_.size() == kMost) {
    std::vector<Error> shown = in_file_order();
    shown.emplace_back(place.file, fmt::format("there are more errors; fix these {} first", kMost));
    throw ErrorList(shown);
  }
  errors_.push_back(error);
}

std::vector<Error> Faults::in_file_order() const {
  std::vector<Error> sorted = errors_;
  std::ranges::stable_sort(sorted, {}, [](const Error& error) {
    return std::tie(error.place().file, error.place().line, error.place().column);
  });
  return sorted;
}

void Faults::throw_if_any() const {
  if (!errors_.empty()) throw ErrorList(in_file_order());
}

}  // namespace normbake
