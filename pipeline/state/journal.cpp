#include "pipeline/state/journal.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "pipeline/platform/paths.h"
#include "pipeline/state/journal_files.h"

namespace normbake {
namespace {

JournalLine line_of(const RecordTable::Entry& entry) {
  return {.time = entry.time, .key = entry.key(), .record = entry.record(), .erased = entry.erased};
}

}  // namespace

Journal::Journal(Path folder, bool writable) : folder_(std::move(folder)), writable_(writable) { load(); }

Journal::~Journal() {
  try_writing([&] { close_own_file(true); });
}

void Journal::load() {
  // A file can vanish into another process's compaction, whose result the next listing then shows. One that stays
  // unreadable is most likely a live process's on SMB.
  constexpr int kMostListings = 100;
  const auto add = [&](const JournalLine& line) { adopt(line, table_.find_or_add(line.key, line.record)); };
  std::set<Path> loaded;
  std::set<Path> failed;
  bool look_again = true;
  for (int listing = 0; look_again && listing < kMostListings; ++listing) {
    look_again = false;
    for (const Path& path : journal_files::list(folder_)) {
      if (loaded.contains(path)) continue;
      if (journal_files::read(path, add)) {
        loaded.insert(path);
      } else if (failed.insert(path).second || !is_there(path)) {
        look_again = true;
      }
    }
  }
}

void Journal::refresh() {
  const std::lock_guard lock(mutex_);
  load();
}

bool Journal::adopt(const JournalLine& line, Entry& entry) {
  if (line.time < entry.time) return false;
  if (entry.time != RecordTable::kNever) table_.assign(entry, line.record);
  entry.erased = line.erased;
  has_erased_keys_ |= line.erased;
  return std::exchange(entry.time, line.time) < line.time;
}

std::optional<Journal::Record> Journal::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  Entry* entry = table_.find(key);
  if (entry == nullptr || entry->erased) return std::nullopt;
  entry->used = true;
  return entry->record();
}

void Journal::put(const std::string& key, const Record& record) {
  if (find(key) != record) change({.key = key, .record = record});
}

void Journal::erase(const std::string& key) {
  if (find(key)) change({.key = key, .erased = true});
}

void Journal::for_each(char kind, const std::function<void(const std::string& key, const Record&)>& visit) {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : table_.entries()) {
    const std::string key = entry.key();
    if (!entry.erased && key.starts_with(kind)) visit(key, entry.record());
  }
}

std::string Journal::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

void Journal::change(JournalLine line) {
  const std::lock_guard lock(mutex_);
  Entry& entry = table_.find_or_add(line.key, line.record);
  // A new entry must win even over one from a machine whose clock is ahead.
  const int64_t now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  line.time = std::max(now, std::min(entry.time, INT64_MAX - 1) + 1);
  adopt(line, entry);
  entry.used = true;
  entry.own = true;
  try_writing([&] {
    if (!append(line.to_text())) close_own_file(false);
  });
}

bool Journal::append(const std::string& line) {
  if (!own_.is_open()) {
    own_ = journal_files::create(folder_);
    own_size_ = 0;
  }
  try {
    own_.write(own_size_, bytes_of(line));
  } catch (const Error&) {
    return false;  // ESTALE, if another machine has removed the file; a full disk will show again
  }
  own_size_ += line.size();
  // If the name is still there, whoever takes the file will read this line.
  return is_there(own_.name());
}

void Journal::close_own_file(bool intact) {
  if (!own_.is_open()) return;
  const Path name = std::exchange(own_, File()).name();
  // NFS sends the last lines on closing. It may answer `is_there` from a cache, but never a rename.
  if (!intact || !journal_files::rename_anew(name)) {
    journal_files::Draft draft(folder_);
    for (const Entry& entry : table_.entries()) {
      if (entry.own) draft.add(line_of(entry));
    }
    draft.publish();
  }
  for (Entry& entry : table_.entries()) entry.own = false;
}

void Journal::compact(bool prune) {
  const std::lock_guard lock(mutex_);
  try_writing([&] {
    close_own_file(true);
    const std::vector<Path> ended = journal_files::list_ended(folder_);
    const size_t fewest_worth_merging = has_erased_keys_ ? 1 : 2;
    if (ended.size() >= fewest_worth_merging) merge(ended, prune);
  });
}

std::vector<Path> Journal::take(const std::vector<Path>& files) {
  const auto add = [&](const JournalLine& line) {
    Entry& entry = table_.find_or_add(line.key, line.record);
    if (adopt(line, entry)) entry.used = true;  // by a process that ran meanwhile
    entry.merging = true;
  };
  std::vector<Path> taken;
  for (const Path& path : files) {
    const std::optional<Path> renamed = journal_files::rename_anew(path);
    if (renamed && journal_files::read(*renamed, add)) taken.push_back(*renamed);
  }
  return taken;
}

void Journal::merge(const std::vector<Path>& files, bool prune) {
  journal_files::Draft draft(folder_);  // first, so that rivals see it
  const std::vector<Path> taken = take(files);
  // An erasure must outlast every file that may hold the record.
  const auto is_taken = [&](const Path& path) { return std::ranges::find(taken, path) != taken.end(); };
  const bool has_all_files = !draft.has_rivals() && std::ranges::all_of(journal_files::list(folder_), is_taken);
  for (Entry& entry : table_.entries()) {
    // What the taken files lack is in other files, or was erased since this process read it.
    if (!std::exchange(entry.merging, false)) continue;
    const bool stays = entry.erased ? !has_all_files : entry.used || !prune;
    if (stays) draft.add(line_of(entry));
  }
  draft.publish();
  for (const Path& path : taken) remove_file(path);
  if (has_all_files) has_erased_keys_ = false;
}

void Journal::try_writing(const std::function<void()>& work) {
  if (!writable_ || !trouble_.empty()) return;
  try {
    work();
  } catch (const std::exception& error) {
    trouble_ = error.what();
  }
}

}  // namespace normbake
