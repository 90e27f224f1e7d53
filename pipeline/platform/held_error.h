#pragma once

#include <exception>

namespace normbake {

/// An exception must not pass through a library that calls back. This holds it until the library has returned.
class HeldError {
 public:
  /// Runs `action`. False if it has thrown; the first exception is kept.
  template <class Action>
  bool attempt(const Action& action) noexcept {
    try {
      action();
      return true;
    } catch (...) {
      if (!error_) error_ = std::current_exception();
      return false;
    }
  }

  /// Throws what is held, if anything.
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::exception_ptr error_;
};

}  // namespace normbake
