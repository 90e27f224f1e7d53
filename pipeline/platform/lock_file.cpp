#include "pipeline/platform/lock_file.h"

#include <fcntl.h>

#include <chrono>
#include <thread>

namespace normbake {

File try_to_lock(const Path& path) {
  File file(::open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666), path);
  const bool is_ours = file.is_open() && file.try_lock() && file.is_named(path);
  return is_ours ? std::move(file) : File();
}

File wait_for_lock(const Path& path, Cancel cancel) {
  constexpr int kMostMisses = 4;
  for (int misses = 0; misses < kMostMisses && !cancel.requested();) {
    if (File lock = try_to_lock(path); lock.is_open()) return lock;
    if (const File held = File::try_to_open(path); !held.is_open() || !held.is_locked_elsewhere()) ++misses;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return {};
}

}  // namespace normbake
