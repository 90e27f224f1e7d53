#include "pipeline/run/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <random>

#include "pipeline/run/content_hash.h"

namespace normbake {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr size_t kChecksumLength = 8;
constexpr size_t kMaxFileBytes = size_t{1} << 30U;
constexpr std::string_view kExtension = ".state";

/// "CHECKSUM [version, time, key, [text, ...]]"
std::string to_line(const std::string& key, int64_t time, const Journal::Record& record) {
  const std::string json =
      Json::array({kVersion, time, key, record}).dump(-1, ' ', false, Json::error_handler_t::replace);
  return hash_text(json).substr(0, kChecksumLength) + " " + json + "\n";
}

std::vector<Path> list_files(const Path& folder) {
  std::vector<Path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == kExtension) files.push_back(entry.path());
  }
  return files;
}

/// Creates and locks a file, and the folder if need be.
File claim_new_file(const Path& folder) {
  std::error_code error;
  if (std::filesystem::create_directory(folder, error)) {
    const Path ignore = folder / ".gitignore";
    File(::open(ignore.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), ignore).write(0, bytes_of("*\n"));
  }
  constexpr int kAttempts = 16;
  std::random_device random;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Path path = folder / fmt::format("{:08x}{:08x}{}", random(), random(), kExtension);
    File file(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path);
    errno = error ? error.value() : errno;
    if (!file.is_open()) break;
    // Before the lock, another process may have merged the new file away as an ended one.
    if (file.try_lock() && file.is_named(path)) return file;
  }
  throw system_error(folder, "cannot keep the build state");
}

}  // namespace

Journal::Journal(Path folder, bool writable) : folder_(std::move(folder)), writable_(writable) {
  files_loaded_ = load().size();
}

std::vector<Path> Journal::load() {
  // A file can vanish into another process's compaction, whose result the next listing then shows.
  std::vector<Path> loaded;
  for (int listing = 0, missed = 1; listing < 3 && missed > 0; ++listing) {
    missed = 0;
    for (const Path& path : list_files(folder_)) {
      try {
        if (std::ranges::find(loaded, path) != loaded.end()) continue;
        const std::string text = File::for_reading(path).read_text(kMaxFileBytes);
        for (size_t begin = 0, end = text.find('\n'); end != std::string::npos;
             begin = end + 1, end = text.find('\n', begin)) {
          load_line(std::string_view(text).substr(begin, end - begin));
        }
        loaded.push_back(path);
      } catch (const Error&) {
        ++missed;
      }
    }
  }
  return loaded;
}

void Journal::load_line(std::string_view line) {
  if (line.size() <= kChecksumLength) return;
  const std::string_view text = line.substr(kChecksumLength + 1);
  if (!hash_text(text).starts_with(line.substr(0, kChecksumLength))) return;
  try {
    const Json json = Json::parse(text);
    if (json.at(0) != kVersion) return;
    const auto time = json.at(1).get<int64_t>();
    auto record = json.at(3).get<Record>();
    if (Entry& entry = entries_[json.at(2).get<std::string>()]; time >= entry.time)
      entry = {time, std::move(record), entry.used};
  } catch (const Json::exception&) {
    return;
  }
}

std::optional<Journal::Record> Journal::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return std::nullopt;
  found->second.used = true;
  return found->second.record;
}

void Journal::put(const std::string& key, const Record& record) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[key];
  // A new entry must win even over one from a machine whose clock is ahead.
  const int64_t now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  entry = {std::max(now - 1, std::min(entry.time, INT64_MAX - 1)) + 1, record, true};
  append(to_line(key, entry.time, record));
}

void Journal::append(const std::string& lines) {
  if (!writable_ || !trouble_.empty()) return;
  try {
    if (!own_.is_open()) {
      own_ = claim_new_file(folder_);
      own_size_ = 0;
    }
    own_.write(own_size_, bytes_of(lines));
    own_size_ += lines.size();
  } catch (const Error& error) {
    trouble_ = error.what();
  }
}

void Journal::compact(bool prune) {
  const std::lock_guard lock(mutex_);
  if (!writable_ || (!own_.is_open() && files_loaded_ < 2)) return;
  // A locked file is complete, so reading after the locks are taken misses nothing in those that will go.
  std::vector<File> ended;
  constexpr size_t kMostAtOnce = 256;
  if (own_.is_open()) ended.push_back(std::exchange(own_, File()));
  for (const Path& path : list_files(folder_)) {
    File file(::open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC), path);
    if (ended.size() < kMostAtOnce && file.is_open() && file.try_lock()) ended.push_back(std::move(file));
  }
  if (files_loaded_ == 0 && ended.size() == 1) return;
  load();
  std::string lines;
  for (const auto& [key, entry] : entries_) {
    if (entry.used || !prune) lines += to_line(key, entry.time, entry.record);
  }
  append(lines);
  if (!trouble_.empty()) return;
  for (const File& file : ended) ::unlink(file.name().c_str());
}

}  // namespace normbake
