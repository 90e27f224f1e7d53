#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "pipeline/platform/scratch_folder.h"

namespace normbake {

/// Many small files that appear under their names only when they are complete and on disk, as an `OutputFile` does.
/// One wait for the disk serves them all.
class FileBatch {
 public:
  /// The files lie in or below `folder`.
  FileBatch(Path folder, Shard shard) : folder_(std::move(folder)), shard_(shard) {}

  /// Any thread may call it.
  void add(const Path& path, ByteSpan bytes);
  /// Waits for the disk, which is when a full one or a failing server may first show.
  void sync() const;
  /// Replaces the old files, and makes missing folders. Call `sync` first.
  void commit();

 private:
  struct Entry {
    Path path;
    bool is_link = false;
  };

  [[nodiscard]] Path hidden_name(size_t index) const { return scratch_->path() / std::to_string(index); }

  Path folder_;
  Shard shard_;
  std::mutex mutex_;
  std::optional<ScratchFolder> scratch_;
  std::vector<Entry> entries_;
};

}  // namespace normbake
