#include "pipeline/text/fields.h"

#include "pipeline/text/text.h"

namespace normbake {

std::optional<std::string_view> Fields::find(std::string_view name) const {
  for (size_t at = 0; at < packed_.size();) {
    const std::string_view own_name = &packed_[at];
    const std::string_view text = &packed_[at + own_name.size() + 1];
    if (own_name == name) return text;
    at += own_name.size() + text.size() + 2;
  }
  return std::nullopt;
}

int64_t Fields::index_of(std::string_view name) const {
  return static_cast<int64_t>(to_number(find(name).value_or("")).value_or(0));
}

void Fields::set(std::string_view name, std::string_view text) {
  const std::string entry = std::string(name) + '\0' + std::string(text) + '\0';
  erase(name);
  packed_ += entry;
}

void Fields::erase(std::string_view name) {
  const std::optional<std::string_view> text = find(name);
  if (!text) return;
  const size_t start = text->data() - packed_.data() - name.size() - 1;
  packed_.erase(start, name.size() + text->size() + 2);
}

}  // namespace normbake
