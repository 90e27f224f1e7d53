#pragma once

// How a Python thread waits for the library, and what a fork or the interpreter's end does to the work.

#include <atomic>
#include <functional>

namespace normbake::python {

/// For work of moments. Other Python threads run meanwhile.
void run_without_gil(const std::function<void()>& work);

/// Runs `work` on a thread of its own. The caller meanwhile handles signals and calls `tend`, several times a second
/// and with the GIL. If `tend` throws, the work is cancelled, and has ended before the exception leaves.
void run_and_tend(const std::function<void(const std::atomic<bool>& cancel)>& work, const std::function<void()>& tend);

/// Ends oneTBB's idle threads. A child would lack them, but still count on them and inherit their locks.
void before_fork();
void after_fork_in_child();

/// Cancels the work of daemon threads and waits for it, since the library's tables are about to be destroyed.
void before_exit();

}  // namespace normbake::python
