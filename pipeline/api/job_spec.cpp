#include "pipeline/api/job_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace normbake {
namespace {

constexpr std::array<std::string_view, 5> kMembersOfSpecs{"kernel", "input", "exclude", "outputs", "path"};

Value::Ptr list_of(std::vector<Value::Ptr> items) {
  return std::make_shared<Value>(Value{.kind = Value::Kind::list, .items = std::move(items)});
}

/// A number is spelled with as many digits as it takes to get it back.
Value::Ptr to_value(const auto& scalar) { return Value::scalar(fmt::to_string(scalar)); }

template <class T>
Value::Ptr to_value(const std::vector<T>& items) {
  std::vector<Value::Ptr> values;
  values.reserve(items.size());
  for (const T& item : items) values.push_back(to_value(item));
  return list_of(std::move(values));
}

Value::Ptr mapping_of(const OutputSpec& output) {
  Value map{.kind = Value::Kind::map, .entries = entries_of(output.options)};
  map.entries.push_back({.key = "path", .value = to_value(output.path)});
  return std::make_shared<Value>(std::move(map));
}

}  // namespace

std::vector<Value::Entry> entries_of(const Options& options) {
  std::vector<Value::Entry> entries;
  for (const auto& [name, value] : options) {
    const bool is_flag = name.starts_with("--");
    const std::string key = plain_key(name.substr(is_flag ? 2 : 0));
    if (std::ranges::count(kMembersOfSpecs, key) > 0)
      throw Error(fmt::format("'{}' is no option; give it as a member of the job", name));
    if (std::ranges::count(entries, key, &Value::Entry::key) > 0)
      throw Error(fmt::format("'{}' is given twice, in two spellings; remove one", key));
    const Value::Ptr text = std::visit([](const auto& held) { return to_value(held); }, value);
    entries.push_back({.key = key, .value = text, .is_flag = is_flag});
  }
  return entries;
}

Value mapping_of(const JobSpec& job) {
  Value map{.kind = Value::Kind::map, .entries = entries_of(job.options)};
  map.entries.push_back({.key = "kernel", .value = to_value(job.kernel)});
  if (!job.inputs.empty()) map.entries.push_back({.key = "input", .value = to_value(job.inputs)});
  if (!job.exclude.empty()) map.entries.push_back({.key = "exclude", .value = to_value(job.exclude)});
  std::vector<Value::Ptr> outputs;
  outputs.reserve(job.outputs.size());
  for (const OutputSpec& output : job.outputs) outputs.push_back(mapping_of(output));
  if (!outputs.empty()) map.entries.push_back({.key = "outputs", .value = list_of(std::move(outputs))});
  return map;
}

}  // namespace normbake
