#include "pipeline/platform/folder.h"

#include <strings.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "pipeline/platform/paths.h"

namespace normbake {
namespace {

constexpr char kIsFolder = 1;
constexpr char kIsLink = 2;

std::mutex listings_mutex;
std::map<std::string, std::shared_ptr<const FolderListing>> listings;
std::set<ListedFolders*> watchers;

}  // namespace

std::shared_ptr<const FolderListing> FolderListing::of(const Path& folder) {
  const Path whole = std::filesystem::absolute(folder / ".");
  const std::lock_guard lock(listings_mutex);
  for (ListedFolders* watcher : watchers) watcher->paths_.insert(folder.empty() ? "." : folder.native());
  std::shared_ptr<const FolderListing>& listing = listings[whole.native()];
  if (!listing) listing = std::make_shared<FolderListing>(whole);
  return listing;
}

void FolderListing::forget_all() {
  const std::lock_guard lock(listings_mutex);
  listings.clear();
}

FolderListing::FolderListing(const Path& folder) {
  for (std::filesystem::directory_iterator entry(folder, error_), end; entry != end; entry.increment(error_)) {
    std::error_code broken_link;
    const int flags =
        (entry->is_directory(broken_link) ? kIsFolder : 0) | (entry->is_symlink(broken_link) ? kIsLink : 0);
    starts_.push_back(names_.size());
    names_ += static_cast<char>(flags) + entry->path().filename().native() + '\0';
  }
  names_.shrink_to_fit();
  starts_.shrink_to_fit();
  std::ranges::sort(starts_, [&](size_t a, size_t b) {
    const int order = ::strcasecmp(name_at(a), name_at(b));
    return order != 0 ? order < 0 : std::string_view(name_at(a)) < name_at(b);
  });
}

std::vector<FolderListing::Entry> FolderListing::starting_with(const std::string& prefix) const {
  const auto order = [&](size_t start) { return ::strncasecmp(name_at(start), prefix.c_str(), prefix.size()); };
  std::vector<Entry> found;
  const auto first = std::ranges::lower_bound(starts_, 0, {}, order);
  const auto last = std::ranges::upper_bound(starts_, 0, {}, order);
  for (const size_t start : std::span(first, last)) {
    const char flags = names_[start];
    found.push_back({.name = name_at(start), .is_folder = (flags & kIsFolder) != 0, .is_link = (flags & kIsLink) != 0});
  }
  return found;
}

ListedFolders::ListedFolders() {
  const std::lock_guard lock(listings_mutex);
  watchers.insert(this);
}

ListedFolders::~ListedFolders() {
  const std::lock_guard lock(listings_mutex);
  watchers.erase(this);
}

std::vector<Path> ListedFolders::paths() const {
  const std::lock_guard lock(listings_mutex);
  std::vector<Path> folders(paths_.begin(), paths_.end());
  std::erase_if(folders, [](const Path& path) { return !is_folder(path); });
  return folders;
}

}  // namespace normbake
