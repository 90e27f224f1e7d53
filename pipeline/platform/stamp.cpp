#include "pipeline/platform/stamp.h"

#include <sys/stat.h>
#include <xxhash.h>

#include <array>
#include <chrono>

namespace normbake {
namespace {

Stamp stamp_of(const struct stat& status) {
  using namespace std::chrono_literals;
  const std::array<int64_t, 6> facts{status.st_size,        static_cast<int64_t>(status.st_ino),
                                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  const auto tick = status.st_ctim.tv_nsec == 0 ? 2000ms : 20ms;
  return {.digest = XXH3_64bits(facts.data(), sizeof facts),
          .is_settled = std::chrono::system_clock::now().time_since_epoch() - changed > tick};
}

}  // namespace

Stamp Stamp::of(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? stamp_of(status) : Stamp{};
}

Stamp Stamp::of_open_file(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 ? stamp_of(status) : Stamp{};
}

}  // namespace normbake
