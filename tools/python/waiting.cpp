#include "tools/python/waiting.h"

#include <Python.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <thread>
#include <vector>

namespace normbake::python {
namespace {

using namespace std::chrono_literals;

/// A piece of work, for as long as it may be in the library. It is listed and unlisted under the GIL.
struct Call {
  std::atomic<bool> cancel = false;
  std::atomic<bool> has_ended = false;
};

std::vector<Call*>& calls() {
  static std::vector<Call*> all;
  return all;
}

/// Whether oneTBB may have threads for us. It is guarded by the GIL.
bool has_used_threads = false;

class ListedCall : public Call {
 public:
  ListedCall() { calls().push_back(this); }
  ListedCall(const ListedCall&) = delete;
  ListedCall& operator=(const ListedCall&) = delete;
  ~ListedCall() { std::erase(calls(), this); }

  void run(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      has_ended = true;
      throw;
    }
    has_ended = true;
  }
};

class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // An interpreter that is ending unwinds its daemon threads here, and leaving a destructor so would abort.
      while (true) ::pause();
    }
  }

 private:
  PyThreadState* state_;
};

bool ends_soon(const std::future<void>& result) {
  const WithoutGil unlocked;
  return result.wait_for(50ms) == std::future_status::ready;
}

}  // namespace

void run_without_gil(const std::function<void()>& work) {
  ListedCall call;
  const WithoutGil unlocked;
  call.run(work);
}

void run_and_tend(const std::function<void(const std::atomic<bool>&)>& work, const std::function<void()>& tend) {
  ListedCall call;
  has_used_threads = true;
  std::future<void> result = std::async(std::launch::async, [&] { call.run([&] { work(call.cancel); }); });
  try {
    while (!ends_soon(result)) tend();
  } catch (...) {
    call.cancel = true;
    while (!ends_soon(result)) continue;
    throw;
  }
  result.get();
}

void before_fork() {
  if (!has_used_threads || !calls().empty()) return;
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  // It fails if another library holds on to oneTBB. The child then bakes on one core.
  has_used_threads = !tbb::finalize(scheduler, std::nothrow);
}

void after_fork_in_child() { calls().clear(); }

void before_exit() {
  for (Call* call : calls()) call->cancel = true;
  for (const Call* call : calls()) {
    while (!call->has_ended) std::this_thread::sleep_for(1ms);
  }
}

}  // namespace normbake::python
