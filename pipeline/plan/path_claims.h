#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

/// Who reads and who writes each file of a run, however its path is spelled or linked.
class PathClaims {
 public:
  struct Writer {
    uint32_t task;
    uint32_t target;
  };

  /// A file that would be written twice, or written and read.
  struct Clash {
    Writer writer;
    std::optional<Writer> earlier_writer;  ///< else the file is read
    bool is_job_file = false;
  };

  void read(const Path& path) { claims_.push_back({identity(path), Use::input, {}}); }
  void read_job_file(const Path& path) { claims_.push_back({identity(path), Use::job_file, {}}); }
  void write(const Path& path, Writer writer) { claims_.push_back({identity(path), Use::output, writer}); }

  /// Ends the claiming.
  [[nodiscard]] std::vector<Clash> settle();
  /// Call it after `settle`, from any thread.
  [[nodiscard]] bool is_claimed(const Path& path) const;
  /// A hash of the path that has no links in it.
  [[nodiscard]] uint64_t identity(const Path& path) const;

 private:
  enum class Use : uint8_t { job_file, input, output };

  struct Claim {
    uint64_t identity;
    Use use;
    Writer writer;
  };

  std::vector<Claim> claims_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, std::string> real_folders_;
};

}  // namespace normbake
