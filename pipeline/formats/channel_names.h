#pragma once

#include <initializer_list>
#include <string>
#include <vector>

namespace normbake {

/// The names of an image's channels. Each list is kept once for the whole process, since every tile has one.
class ChannelNames {
 public:
  using List = std::vector<std::string>;

  ChannelNames();
  ChannelNames(const List& names);  // NOLINT(google-explicit-constructor): it stands in for the list
  ChannelNames(std::initializer_list<std::string> names) : ChannelNames(List(names)) {}

  operator const List&() const { return *names_; }  // NOLINT(google-explicit-constructor): likewise

  [[nodiscard]] List::const_iterator begin() const { return names_->begin(); }
  [[nodiscard]] List::const_iterator end() const { return names_->end(); }
  [[nodiscard]] size_t size() const { return names_->size(); }
  [[nodiscard]] bool empty() const { return names_->empty(); }
  [[nodiscard]] const std::string& operator[](size_t index) const { return (*names_)[index]; }
  [[nodiscard]] const std::string& back() const { return names_->back(); }
  bool operator==(const ChannelNames&) const = default;

  void push_back(std::string name);
  void rename_last(std::string name);

 private:
  const List* names_;
};

/// Y, YA, RGB or RGBA.
[[nodiscard]] std::vector<std::string> usual_channel_names(int channels);

}  // namespace normbake
