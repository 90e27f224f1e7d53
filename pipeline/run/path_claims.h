#pragma once

#include <string>
#include <unordered_map>

#include "pipeline/base/file.h"

namespace normbake {

/// Who reads and who writes each file of a run, however its path is spelled or linked.
/// Both calls throw if a file would be written twice, or written and read.
class PathClaims {
 public:
  void read(const Path& path, const Place& place);
  /// `input` is what the output would be made from.
  void write(const Path& path, const Place& place, const Path& input);

 private:
  struct Claim {
    bool written;
    Place place;
    std::string input;
  };

  [[nodiscard]] std::string identity(const Path& path);

  std::unordered_map<std::string, Claim> claims_;
  std::unordered_map<std::string, Path> real_folders_;
};

}  // namespace normbake
