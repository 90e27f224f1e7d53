#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace normbake {

/// The text of placeholders, by name: `stem`, `dir`, `x`, `y`, `z`, `level`. A tile also has `set`: the part of `dir`
/// above the first folder or name with an index. It is one string, because a run holds one for each of its inputs.
class Fields {
 public:
  Fields() = default;
  Fields(std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
    for (const auto& [name, text] : fields) set(name, text);
  }

  /// Valid until the next change.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name).has_value(); }
  /// Empty if there is none.
  [[nodiscard]] std::string text_of(std::string_view name) const { return std::string(find(name).value_or("")); }

  /// A tile's `x`, `y` or `z`; 0 if there is none.
  [[nodiscard]] int64_t index_of(std::string_view name) const;

  void set(std::string_view name, std::string_view text);
  void erase(std::string_view name);

 private:
  std::string packed_;  ///< each name and each text ends in a zero, which no path can hold
};

}  // namespace normbake
