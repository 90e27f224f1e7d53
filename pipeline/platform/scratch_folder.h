#pragma once

#include "normbake/run.h"
#include "pipeline/platform/file.h"

namespace normbake {

/// A hidden folder that goes, with all that it holds, when its owner does. It is locked while the owner lives, so a
/// later run finds and removes what a killed run left.
class ScratchFolder {
 public:
  /// Makes `parent` if it is missing. `shard` is the run's.
  ScratchFolder(const Path& parent, Shard shard);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Locks may not reach across machines, so it leaves the folders of the run's other shards alone.
  static void remove_leftovers(const Path& parent, Shard shard);
  /// For a process that is about to end: removes all its folders, and blocks whoever would make another.
  static void abandon_all();

  [[nodiscard]] const Path& path() const { return path_; }
  /// Waits until all that was written to the folder's file system is on disk.
  void sync() const;

 private:
  Path path_;
  File lock_;
};

}  // namespace normbake
