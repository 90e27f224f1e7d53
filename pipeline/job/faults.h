#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "normbake/job.h"

namespace normbake {

/// Several errors as one: `what()` has a line for each, and `place()` is the first one's.
class ErrorList : public Error {
 public:
  /// `errors` is not empty.
  explicit ErrorList(const std::vector<Error>& errors);

  [[nodiscard]] const char* what() const noexcept override { return text_.c_str(); }
  [[nodiscard]] const std::vector<std::string>& messages() const { return messages_; }

 private:
  std::vector<std::string> messages_;
  std::string text_;
};

/// Gathers what is wrong with a job file, so that one run tells it all.
class Faults {
 public:
  static constexpr size_t kMost = 50;

  /// Keeps the first error about each `topic` at each place, since many jobs may meet the same default or anchor.
  /// Throws them all when there are more than `kMost`.
  void add(const Error& error, const std::string& topic);
  void add(const Error& error) { add(error, error.what()); }

  /// Runs `step` and keeps what it throws. Returns whether it threw nothing.
  template <class Step>
  bool attempt(const std::string& topic, const Step& step) {
    try {
      step();
      return true;
    } catch (const ErrorList&) {
      throw;
    } catch (const Error& error) {
      add(error, topic);
      return false;
    }
  }

  /// File by file.
  [[nodiscard]] std::vector<Error> in_file_order() const;
  /// Throws an `ErrorList`.
  void throw_if_any() const;

 private:
  std::vector<Error> errors_;
  std::set<std::tuple<std::string, int, int, std::string>> seen_;
};

}  // namespace normbake
