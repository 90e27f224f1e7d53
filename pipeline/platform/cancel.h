#pragma once

#include <atomic>

#include "normbake/error.h"

namespace normbake {

/// The caller's wish to stop. Long loops call `check`, so that stopping unwinds like any other failure.
class Cancel {
 public:
  Cancel() = default;
  explicit Cancel(const std::atomic<bool>* flag) : flag_(flag) {}

  [[nodiscard]] bool requested() const { return flag_ != nullptr && flag_->load(std::memory_order_relaxed); }
  void check() const {
    if (requested()) throw Error("cancelled");
  }

 private:
  const std::atomic<bool>* flag_ = nullptr;
};

}  // namespace normbake
