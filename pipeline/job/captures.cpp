#include "pipeline/job/captures.h"

#include <algorithm>
#include <set>

namespace normbake {

Captures captures_used_by(const std::vector<Value::Ptr>& values) {
  constexpr std::array<std::string_view, 2> kKeysOfTemplates{"path", "roughness"};
  std::set<std::string> used;
  const auto add = [&](const Value& text) {
    const Captures words = captures_in(text.text);
    used.insert(words.begin(), words.end());
  };
  for (const Value::Ptr& value : values) {
    add(*value);
    for (const Value::Entry& entry : value->entries) {
      if (std::ranges::count(kKeysOfTemplates, entry.key) > 0) add(*entry.value);
    }
  }
  return {used.begin(), used.end()};
}

}  // namespace normbake
