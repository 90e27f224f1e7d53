#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace normbake {

/// The place that an error is about. Lines and columns count from 1; 0 means unknown.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
};

/// Every failure that normbake reports. `what()` reads "file:line:column: cause; remedy".
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  Error(Place place, const std::string& message);
  Error(std::string file, const std::string& message) : Error(Place{std::move(file)}, message) {}

  [[nodiscard]] const Place& place() const { return place_; }

 private:
  Place place_;
};

}  // namespace normbake
