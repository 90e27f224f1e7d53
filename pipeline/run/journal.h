#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pipeline/base/file.h"

namespace normbake {

/// A map from keys to lists of text that many processes on many machines keep in one folder, with no coordinator.
///
/// Each process appends to a file of its own and reads all of them; the newest entry for a key wins. Lines that
/// are damaged or of another version are passed over. Any thread may call any function.
class Journal {
 public:
  using Record = std::vector<std::string>;

  Journal(Path folder, bool writable);

  [[nodiscard]] std::optional<Record> find(const std::string& key);
  /// Reaches the file at once, so that it outlives a killed process.
  void put(const std::string& key, const Record& record);
  /// Merges the files that no live process holds into one. With `prune`, drops the keys that nobody asked for.
  void compact(bool prune);

  /// Why entries could not be saved, if they could not. That costs a rebuild, and is no reason to stop.
  [[nodiscard]] std::string trouble() const { return trouble_; }

 private:
  struct Entry {
    int64_t time = 0;
    Record record;
    bool used = false;
  };

  /// Returns the files that it has read.
  std::vector<Path> load();
  void load_line(std::string_view line);
  void append(const std::string& lines);

  Path folder_;
  bool writable_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  size_t files_loaded_ = 0;
  File own_;
  uint64_t own_size_ = 0;
  std::string trouble_;
};

}  // namespace normbake
