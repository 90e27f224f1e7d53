#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "pipeline/platform/file.h"
#include "pipeline/state/journal_line.h"

// The files in a journal's folder. Each has a random name that is never used again.
namespace normbake::journal_files {

/// Returns whether it is there now. Git is told to ignore it.
[[nodiscard]] bool make_state_folder(const Path& folder);

[[nodiscard]] std::vector<Path> list(const Path& folder);
/// Those that can be opened, and that no writer is seen to hold.
[[nodiscard]] std::vector<Path> list_ended(const Path& folder);

/// Creates and locks a file, and the folder if need be.
[[nodiscard]] File create(const Path& folder);
/// Returns the new name, or nothing if the file has gone. Of all who try, on any machine, one succeeds.
[[nodiscard]] std::optional<Path> rename_anew(const Path& path);

/// Visits each sound line. False if the file could not be read to its end.
[[nodiscard]] bool read(const Path& path, const std::function<void(const JournalLine&)>& visit);

/// A file that joins the others only when it is complete and on disk. It is never locked, since on SMB nobody could
/// read it then.
class Draft {
 public:
  explicit Draft(const Path& folder);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Whether another process is writing a draft. Removes those that killed processes left.
  [[nodiscard]] bool has_rivals() const;
  void add(const JournalLine& line);
  void publish();

 private:
  void flush();

  File file_;
  Path path_;
  uint64_t size_ = 0;
  std::string pending_;
};

}  // namespace normbake::journal_files
