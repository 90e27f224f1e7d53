#pragma once

// Taking lists and paths from a document, with errors at their position.

#include "pipeline/options/value.h"

namespace normbake {

[[nodiscard]] const Value::Entry* find_entry(const Value& map, std::string_view key);

/// A list's items, or the one value that stands where a list may. Nothing for an absent or empty entry.
[[nodiscard]] std::vector<Value::Ptr> items_in(const Value::Entry* entry);
/// The same for an entry that may not be empty.
[[nodiscard]] std::vector<Value::Ptr> required_items_in(const Value::Entry& entry);

[[nodiscard]] Error no_path(const Value& value);
[[nodiscard]] const std::string& path_text(const Value& value);

/// Runs `make`, and gives what it throws a position.
template <class Make>
auto at_place(const Place& place, const Make& make) {
  try {
    return make();
  } catch (const Error& error) {
    throw Error(place, error.what());
  }
}

}  // namespace normbake
