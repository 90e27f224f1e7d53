#pragma once

#include <memory>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

/// The names in a folder, as they were when it was first listed in this run. A name costs its letters and ten bytes.
class FolderListing {
 public:
  struct Entry {
    std::string_view name;
    bool is_folder;  ///< or a link to one
    bool is_link;
  };

  /// Any thread may call it. An empty path is the working folder.
  [[nodiscard]] static std::shared_ptr<const FolderListing> of(const Path& folder);
  /// Makes `of` list folders anew. Each run calls it at its start.
  static void forget_all();

  explicit FolderListing(const Path& folder);

  /// Why the listing is not complete, if it is not.
  [[nodiscard]] std::error_code error() const { return error_; }
  /// The entries whose names start so in any letter case, sorted without regard to it.
  [[nodiscard]] std::vector<Entry> starting_with(const std::string& prefix) const;

 private:
  [[nodiscard]] const char* name_at(size_t start) const { return &names_[start + 1]; }

  std::string names_;  ///< each is a byte of flags, the name and a zero
  std::vector<size_t> starts_;
  std::error_code error_;
};

/// While it lives, it notes the folders that any thread asks `FolderListing::of` for.
class ListedFolders {
 public:
  ListedFolders();
  ListedFolders(const ListedFolders&) = delete;
  ListedFolders& operator=(const ListedFolders&) = delete;
  ~ListedFolders();

  /// Those that are folders, as they were asked for.
  [[nodiscard]] std::vector<Path> paths() const;

 private:
  friend class FolderListing;

  std::set<std::string> paths_;
};

}  // namespace normbake
