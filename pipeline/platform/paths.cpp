#include "pipeline/platform/paths.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace normbake {

namespace fs = std::filesystem;

bool is_there(const Path& path) { return ::access(path.c_str(), F_OK) == 0; }

bool is_plain_file(const Path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool is_folder(const Path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}
bool is_writable(const Path& path) { return ::access(path.c_str(), W_OK) == 0; }

bool is_same_file(const Path& one, const Path& other) {
  std::error_code error;
  return fs::equivalent(one, other, error);
}

std::optional<uint64_t> size_of_file(const Path& path) {
  std::error_code error;
  const uint64_t bytes = fs::file_size(path, error);
  return error ? std::nullopt : std::optional(bytes);
}

std::optional<fs::file_time_type> time_of_last_write(const Path& path) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(path, error);
  return error ? std::nullopt : std::optional(time);
}

Path working_folder() { return fs::current_path(); }

Path absolute_path(const Path& path) { return fs::absolute(path); }

Path real_path(const Path& path) {
  std::error_code error;
  const Path absolute = fs::absolute(path.empty() ? "." : path, error);
  const Path resolved = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : resolved;
}

std::optional<Path> target_of_link(const Path& path) {
  std::error_code error;
  const Path target = fs::read_symlink(path, error);
  if (error) return std::nullopt;
  return real_path(path.parent_path() / target);
}

std::vector<Path> files_with_extension(const Path& folder, std::string_view extension) {
  std::vector<Path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().extension() == extension) files.push_back(entry->path());
  }
  return files;
}

bool make_folder(const Path& path) { return ::mkdir(path.c_str(), 0777) == 0; }

bool make_link(const Path& path, const Path& target) { return ::symlink(target.c_str(), path.c_str()) == 0; }

bool touch_file(const Path& path) { return ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }
bool make_folders(const Path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  errno = error.value();
  return !error;
}

bool remove_file(const Path& path) { return ::unlink(path.c_str()) == 0; }

bool remove_empty_folder(const Path& path) { return ::rmdir(path.c_str()) == 0; }

bool rename_file(const Path& from, const Path& to) { return std::rename(from.c_str(), to.c_str()) == 0; }

}  // namespace normbake
