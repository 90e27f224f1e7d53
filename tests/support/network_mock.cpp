// Preloaded, makes local files behave like those on the network file system that MOCK_FILE_SYSTEM names:
//   smb  a file that is locked exclusively can be read through the locking descriptor alone
//   nfs  locks keep nobody out, a removed file is stale, and `access` answers from an outdated cache
//   quota  the server is found to be full only when a file is flushed

#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>

#include <fcntl.h>

namespace {

bool mocks(std::string_view name) {
  const char* chosen = std::getenv("MOCK_FILE_SYSTEM");  // NOLINT(concurrency-mt-unsafe): nobody sets it
  return chosen != nullptr && chosen == name;
}

bool is_removed(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 && status.st_nlink == 0;
}

bool holds_lock(int descriptor) {
  std::ifstream facts("/proc/self/fdinfo/" + std::to_string(descriptor));
  for (std::string word; facts >> word;) {
    if (word == "FLOCK") return true;
  }
  return false;
}

bool is_locked_by_another(int descriptor) {
  if (holds_lock(descriptor)) return false;
  if (::syscall(SYS_flock, descriptor, LOCK_SH | LOCK_NB) != 0) return true;
  ::syscall(SYS_flock, descriptor, LOCK_UN);
  return false;
}

/// Sets `errno` if so.
bool refuses(int descriptor) {
  if (mocks("nfs") && is_removed(descriptor)) {
    errno = ESTALE;
    return true;
  }
  if (mocks("smb") && is_locked_by_another(descriptor)) {
    errno = EACCES;
    return true;
  }
  return false;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" {

int flock(int descriptor, int operation) noexcept {
  return mocks("nfs") ? 0 : static_cast<int>(::syscall(SYS_flock, descriptor, operation));
}

int access(const char* path, int mode) noexcept {
  if (mocks("nfs") && std::string_view(path).ends_with(".state")) return 0;
  return ::faccessat(AT_FDCWD, path, mode, 0);
}

int fdatasync(int descriptor) {
  if (!mocks("quota")) return static_cast<int>(::syscall(SYS_fdatasync, descriptor));
  errno = EDQUOT;
  return -1;
}

ssize_t pread(int descriptor, void* out, size_t count, off_t offset) {
  return refuses(descriptor) ? -1 : ::syscall(SYS_pread64, descriptor, out, count, offset);
}

ssize_t pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
  return refuses(descriptor) ? -1 : ::syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
