#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "pipeline/formats/image_file.h"
#include "pipeline/platform/cancel.h"
#include "pipeline/surface/idle_decoders.h"

namespace normbake {

/// The decoded blocks of a surface's files, shared by all workers.
///
/// Whoever first needs a block decodes it, with a decoder of its own, so tiles and strips decode in parallel and
/// only once. A forward-only file has one decoder, which workers take in turns. The least recently used blocks
/// go when the capacity is reached; too little of it costs time, never correctness.
class BlockCache {
 public:
  using Pixels = std::shared_ptr<const Bytes>;

  explicit BlockCache(Cancel cancel = {}) : cancel_(cancel) {}

  /// Raises the capacity to at least `bytes`.
  void reserve(uint64_t bytes);
  /// Gives back all memory and closes all files. No other thread may be using the cache.
  void clear();

  /// Decodes the block, or waits for the worker that does.
  [[nodiscard]] Pixels get(const ImageFile& file, int column, int row);
  /// Decodes those blocks of `area` that nobody else is decoding. Workers that need the same blocks share
  /// the work this way before any of them waits.
  void prefetch(const ImageFile& file, const Rect& area);

 private:
  struct Key {
    const ImageFile* file;
    int row;
    int column;

    bool operator<(const Key& other) const {
      return std::tie(file, row, column) < std::tie(other.file, other.row, other.column);
    }
  };

  struct Block {
    bool claimed = false;
    bool done = false;
    Bytes pixels;
    std::exception_ptr error;
    std::list<Key>::iterator age;
  };

  using Lock = std::unique_lock<std::mutex>;

  [[nodiscard]] std::shared_ptr<Block> find_or_add(const Key& key);
  /// Decodes one block: that of `wanted` or, in a forward-only file, the next on the way to it.
  void decode_towards(const Key& wanted, Lock& lock);
  [[nodiscard]] IdleDecoder take_decoder(const Key& wanted);
  [[nodiscard]] Bytes make_room(uint64_t bytes);

  Cancel cancel_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::map<Key, std::shared_ptr<Block>> blocks_;
  std::list<Key> by_age_;  ///< the decoded blocks, oldest first
  IdleDecoders idle_;
  std::set<const ImageFile*> busy_;  ///< forward-only files whose decoder is at work
  uint64_t capacity_ = 0;
  uint64_t used_ = 0;
};

}  // namespace normbake
