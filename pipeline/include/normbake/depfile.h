#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "normbake/run.h"

namespace normbake {

/// Throws if a depfile there would replace a file that is none, or if a rule cannot hold one of the two names.
void check_depfile_path(const std::filesystem::path& path, const std::filesystem::path& target);

/// Tells Make and Ninja when to run a job file again: one rule, whose target is a file that each run writes.
class Depfile {
 public:
  /// At once writes a rule that is never satisfied, which is what a killed or failed run leaves.
  Depfile(std::filesystem::path path, std::filesystem::path target);

  /// For `RunOptions::on_read`.
  void add_read(const std::filesystem::path& path) { read_.insert(path.native()); }
  /// For `RunOptions::on_bake`.
  void add(const BakeResult& bake);
  /// Call it last of all, once the target is written. Unless the run has left work, or what it read has changed
  /// meanwhile, it writes the true rule and makes the target newer than every folder that the run has written to.
  void finish(const RunResult& result);

 private:
  void add_own(const std::filesystem::path& path);
  [[nodiscard]] bool has_changed(const std::filesystem::path& path) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::file_time_type start_;
  std::set<std::string> read_;
  std::set<std::string> own_names_;  ///< of the files and folders that this run may have made or deleted
};

}  // namespace normbake
