#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/platform/file.h"
#include "pipeline/state/record_table.h"

namespace normbake {

struct JournalLine;

/// A map from keys to lists of text that many processes on many machines keep in one folder, with no coordinator.
///
/// Each process appends to a file of its own and reads all of them; the newest entry for a key wins. Lines that
/// are damaged or of another version are passed over. Any thread may call any function.
///
/// No record depends on a lock, since NFS may have none. Whoever merges a file renames it before reading it, and a
/// writer that finds its file's name gone saves its entries again. A writer's lock only spares it that work.
class Journal {
 public:
  /// Any bytes.
  using Record = std::vector<std::string>;

  Journal(Path folder, bool writable);
  ~Journal();

  /// Reads what other processes have put since.
  void refresh();

  [[nodiscard]] std::optional<Record> find(const std::string& key);
  /// Reaches the file at once, so that it outlives a killed process. Putting what is there already writes nothing.
  void put(const std::string& key, const Record& record);
  /// Reaches the file at once too. The key leaves the files in the first compaction that has them all to itself.
  void erase(const std::string& key);
  /// Visits the keys that start with `kind`, which does not count as asking for them. `visit` may not call the journal.
  void for_each(char kind, const std::function<void(const std::string& key, const Record&)>& visit);
  /// Merges the files that no live process holds into one. With `prune`, drops the keys that were there at the start
  /// and that nobody asked for. A single file is left as it is, unless it has erased keys.
  void compact(bool prune);

  /// Why entries could not be saved, if they could not. That costs a rebuild, and is no reason to stop.
  [[nodiscard]] std::string trouble() const;

 private:
  using Entry = RecordTable::Entry;

  void load();
  /// Returns whether the line was newer than what the table had.
  bool adopt(const JournalLine& line, Entry& entry);
  /// Gives the line its time, and makes it the key's entry in the table and on disk.
  void change(JournalLine line);
  /// False if the file was taken away, or refused the line.
  [[nodiscard]] bool append(const std::string& line);
  /// Closes the file that this process appends to. Unless it is `intact` and still there, saves its entries again.
  void close_own_file(bool intact);
  /// Renames and reads them, and returns the new names of those that it read to the end.
  [[nodiscard]] std::vector<Path> take(const std::vector<Path>& files);
  void merge(const std::vector<Path>& files, bool prune);
  /// Does `work` if the journal may and can still be written. A failure becomes the trouble.
  void try_writing(const std::function<void()>& work);

  Path folder_;
  bool writable_;
  mutable std::mutex mutex_;
  RecordTable table_;
  File own_;
  uint64_t own_size_ = 0;
  bool has_erased_keys_ = false;  ///< in the files
  std::string trouble_;
};

}  // namespace normbake
