#include "normbake/error.h"

namespace normbake {
namespace {

std::string prefix(const Place& place) {
  if (place.file.empty()) return {};
  if (place.line == 0) return place.file + ": ";
  return place.file + ":" + std::to_string(place.line) + ":" + std::to_string(place.column) + ": ";
}

}  // namespace

Error::Error(Place place, const std::string& message)
    : std::runtime_error(prefix(place) + message), place_(std::move(place)) {}

}  // namespace normbake
