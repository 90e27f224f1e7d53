#pragma once

#include <future>
#include <map>
#include <unordered_set>

#include "pipeline/formats/read_settings.h"
#include "pipeline/platform/cancel.h"
#include "pipeline/state/journal.h"

namespace normbake {

/// The kinds of record in the build state. Each letter starts the keys of its records.
enum class RecordKind : char {
  file = 'f',     ///< a file's content
  image = 'i',    ///< which files an image's readers opened
  output = 'o',   ///< what an output was built from
  piece = 'p',    ///< the stamps of a piece and of the files in its label
  verdict = 'v',  ///< what the survey of a tiled surface found
};

/// The content of files, read only when their stamps have changed. Any thread may call any function.
class FileHashes {
 public:
  /// Paths are kept relative to `folder`, so the whole tree can move.
  FileHashes(const Path& folder, Journal& journal, Cancel cancel);

  [[nodiscard]] std::string relative(const Path& path) const;
  /// The way back, to a path that starts at the working folder.
  [[nodiscard]] Path resolve(const std::string& relative) const;
  [[nodiscard]] std::string key_of(RecordKind kind, const Path& path) const;

  /// Throws if the file cannot be read. `is_source`: a job names it, so that `sources` shall list it.
  [[nodiscard]] std::string of_input(const Path& path, bool is_source);
  /// Empty if the file cannot be read.
  [[nodiscard]] std::string of_output(const Path& path);
  /// Whether the file is as it was when it was last hashed, by its stamp alone.
  [[nodiscard]] bool is_untouched(const Path& path);
  /// Whether this run has found other content in an input than the last one did.
  [[nodiscard]] bool has_changed(const Path& path);
  /// `file` is at `path` now.
  void keep_output(const Path& path, const File& file, const std::string& hash);

  /// The image and all that its readers open. They are asked again whenever the answer may have changed.
  [[nodiscard]] std::vector<Path> files_behind(const Path& image, const ReadSettings& settings);

  /// Calls `visit` for each source that any run has hashed. It must not call back.
  void for_each_source(const std::function<void(const Path&)>& visit);
  void forget(const Path& path) { journal_.erase(key_of(RecordKind::file, path)); }

 private:
  [[nodiscard]] std::string hash_and_keep(const Path& path, const std::string& key, bool is_input, bool is_source);
  /// Of the files' content, and of the names of those that could become their side files. Empty if one is gone.
  [[nodiscard]] std::string signature_of(const std::vector<Path>& files, const ReadSettings& settings);

  Path folder_;
  Path working_folder_;
  Path absolute_folder_;
  Journal& journal_;
  Cancel cancel_;
  std::mutex mutex_;
  /// By key and stamp: hashes that are being made, or whose stamps are too new for the journal.
  std::map<std::string, std::shared_future<std::string>> fresh_;
  std::unordered_set<size_t> changed_;  ///< hashes of keys
};

}  // namespace normbake
