#include "pipeline/platform/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace normbake {
namespace {

std::string_view remedy_for(int code) {
  switch (code) {
    case ENOENT:
      return "; check the path";
    case EACCES:
    case EPERM:
    case EROFS:
      return "; check the permissions";
    case ENOSPC:
    case EDQUOT:
      return "; free some space";
    case EFBIG:
      return "; raise the file size limit or use 'tile_size'";
    case EMFILE:
      return "; raise 'ulimit -n', or give fewer --threads";
    default:
      return "";
  }
}

}  // namespace

Error system_error(const Path& path, std::string_view what) {
  const int code = errno;
  return {path.string(), fmt::format("{}: {}{}", what, std::generic_category().message(code), remedy_for(code))};
}

File::~File() {
  if (is_open()) ::close(descriptor_);
}

File File::for_reading(const Path& path) {
  File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);  // a pipe must not block
  if (!file.is_open()) throw system_error(path, "cannot open");
  const auto mode = file.status().st_mode;
  if (S_ISDIR(mode)) throw Error(path, "is a folder; name a file, or use a glob such as '*.png'");
  if (!S_ISREG(mode)) throw Error(path, "is not a regular file; save the data to one first");
  return file;
}

File File::in_memory(const Path& name) {
  File file(::memfd_create("normbake", MFD_CLOEXEC), name);
  if (!file.is_open()) throw system_error(name, "cannot create");
  return file;
}

struct stat File::status() const {
  struct stat result {};
  if (::fstat(descriptor_, &result) != 0) throw system_error(name_, "cannot examine");
  return result;
}

File File::try_to_create(const Path& path) {
  return {::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path};
}

File File::try_to_open(const Path& path) {
  return {::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), path};
}

size_t File::read_some(uint64_t offset, std::span<std::byte> out) const {
  size_t done = 0;
  while (done < out.size()) {
    const ssize_t count = ::pread(descriptor_, out.data() + done, out.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw system_error(name_, "cannot read");
    done += std::max<ssize_t>(count, 0);
  }
  return done;
}

void File::read(uint64_t offset, std::span<std::byte> out) const {
  if (read_some(offset, out) < out.size()) throw Error(name_, "the file ends too early; copy or export it again");
}

std::string File::read_text(size_t limit) const {
  std::string text(std::min<uint64_t>(limit, size()), '\0');
  text.resize(read_some(0, std::as_writable_bytes(std::span(text))));
  return text;
}

void File::write(uint64_t offset, ByteSpan bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) throw system_error(name_, "cannot write");
    done += std::max<ssize_t>(count, 0);
  }
}

bool File::try_lock() const {
  // A file system without locks must still be usable, so only a lock that is held counts as refusal.
  return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool File::is_locked_elsewhere() const { return ::flock(descriptor_, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK; }

bool File::try_to_sync() const { return ::fdatasync(descriptor_) == 0; }

bool File::is_named(const Path& path) const {
  struct stat named {};
  struct stat open {};
  return ::lstat(path.c_str(), &named) == 0 && ::fstat(descriptor_, &open) == 0 && named.st_ino == open.st_ino;
}

}  // namespace normbake
