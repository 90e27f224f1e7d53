#pragma once

#include <cstdint>
#include <deque>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

namespace normbake {

/// A journal's records in memory: a hash table that spends about 32 bytes on each beyond its packed key and texts.
/// A hash in hexadecimal packs to half its length. For one thread at a time.
class RecordTable {
 public:
  using Record = std::vector<std::string>;

  static constexpr int64_t kNever = INT64_MIN;

  struct Entry {
    [[nodiscard]] std::string key() const;
    [[nodiscard]] Record record() const;

    char* packed = nullptr;  ///< the key, then the texts
    uint32_t packed_size = 0;
    bool erased = false;
    bool used = false;     ///< is safe from pruning
    bool own = false;      ///< only the file that this process appends to holds it
    bool merging = false;  ///< a file that is being merged has its key
    int64_t time = kNever;
  };

  /// Null if there is none. Entries never move.
  [[nodiscard]] Entry* find(std::string_view key);
  /// A new entry gets `record` and the time `kNever`. An old one stays as it is.
  Entry& find_or_add(std::string_view key, const Record& record);
  void assign(Entry& entry, const Record& record);

  /// In the order in which they were added.
  [[nodiscard]] std::deque<Entry>& entries() { return entries_; }

 private:
  /// The slot that holds the key's entry, or the free one where it belongs.
  [[nodiscard]] uint32_t& slot_of(std::string_view packed_key);
  /// `scratch_` holds the packed key.
  void store(Entry& entry, const Record& record);

  std::pmr::monotonic_buffer_resource texts_;
  std::deque<Entry> entries_;
  /// An entry's index plus one, or 0 if free. Their count is a power of two.
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(16);
  std::string scratch_;
};

}  // namespace normbake
