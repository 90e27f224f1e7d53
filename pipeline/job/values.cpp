#include "pipeline/job/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace normbake {

const Value::Entry* find_entry(const Value& map, std::string_view key) {
  const auto found = std::ranges::find(map.entries, key, &Value::Entry::key);
  return found == map.entries.end() ? nullptr : &*found;
}

std::vector<Value::Ptr> items_in(const Value::Entry* entry) {
  if (entry == nullptr || entry->value->kind == Value::Kind::empty) return {};
  return entry->value->kind == Value::Kind::list ? entry->value->items : std::vector{entry->value};
}

std::vector<Value::Ptr> required_items_in(const Value::Entry& entry) {
  std::vector<Value::Ptr> items = items_in(&entry);
  if (items.empty()) throw Error(entry.place, fmt::format("'{}' is empty; fill it in, indented below it", entry.key));
  return items;
}

Error no_path(const Value& value) {
  return {value.place, "expected a path here; one that starts with '{' or '*' needs quotes"};
}

const std::string& path_text(const Value& value) {
  if (value.kind != Value::Kind::scalar) throw no_path(value);
  return value.text;
}

}  // namespace normbake
