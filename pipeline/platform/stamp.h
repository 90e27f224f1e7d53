#pragma once

#include <cstdint>
#include <string>

namespace normbake {

/// Stands for a file's size, inode and times, the change time among them. While it stays, so does the content.
struct Stamp {
  uint64_t digest = 0;  ///< 0 for a file that is not there
  /// A file changed within the current tick of its file system's clock could change again and keep its stamp.
  bool is_settled = false;

  [[nodiscard]] static Stamp of(const std::string& path);
  [[nodiscard]] static Stamp of_open_file(int descriptor);
};

}  // namespace normbake
