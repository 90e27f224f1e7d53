#include "pipeline/formats/channel_names.h"

#include <mutex>
#include <set>

namespace normbake {
namespace {

const ChannelNames::List* shared_copy(const ChannelNames::List& names) {
  static const ChannelNames::List none;
  if (names.empty()) return &none;
  static std::mutex mutex;
  static std::set<ChannelNames::List> known;
  const std::lock_guard lock(mutex);
  return &*known.insert(names).first;
}

}  // namespace

ChannelNames::ChannelNames() : names_(shared_copy({})) {}

ChannelNames::ChannelNames(const List& names) : names_(shared_copy(names)) {}

void ChannelNames::push_back(std::string name) {
  List names = *names_;
  names.push_back(std::move(name));
  names_ = shared_copy(names);
}

void ChannelNames::rename_last(std::string name) {
  List names = *names_;
  names.back() = std::move(name);
  names_ = shared_copy(names);
}

std::vector<std::string> usual_channel_names(int channels) {
  std::vector<std::string> names =
      channels < 3 ? std::vector<std::string>{"Y", "A"} : std::vector<std::string>{"R", "G", "B", "A"};
  names.resize(channels);
  return names;
}

}  // namespace normbake
