#pragma once

#include <atomic>

namespace normbake {

/// Turns SIGINT, SIGTERM and SIGHUP into the returned flag. If the work has not ended soon after, because
/// a library is deep in one long call, the unfinished files are removed and the process ends all the same.
const std::atomic<bool>& catch_stop_signals();

/// If such a signal came, ends the process by it, so that a shell or a scheduler sees why.
void end_by_caught_signal();

}  // namespace normbake
