#pragma once

#include <atomic>

#include "pipeline/platform/file.h"
#include "pipeline/platform/held_writes.h"

namespace normbake {

/// A file that appears under its name only when it is complete and on disk.
///
/// Until `commit` it is a hidden file in the same folder, locked while its writer lives. The hidden name follows
/// from the real one, so a later run finds and removes what a killed run left.
class OutputFile {
 public:
  /// Makes missing folders. Through a symbolic link, the link's target is what gets replaced.
  /// A read-only file is an error.
  explicit OutputFile(const Path& path);
  /// Fills `memory` instead, after emptying it, and makes no system call. `name` is for errors. It is for one thread
  /// at a time, has no `file`, and is neither synced nor committed.
  OutputFile(const Path& name, Bytes& memory);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Throws if a file of this name exists and may not be replaced, as the constructor would.
  static void check_replaceable(const Path& path);
  static void remove_leftovers(const Path& path);
  /// For a process that is about to end: removes all its hidden files, and blocks whoever would make another.
  static void abandon_all();

  /// As errors name it.
  [[nodiscard]] const Path& name() const { return file_.name(); }
  /// The end of all that has been reserved or written.
  [[nodiscard]] uint64_t size() const { return end_; }
  /// For reading back. Nothing is written through it.
  [[nodiscard]] const File& file() const { return file_; }

  /// The one way into the file. Any thread may call it, for bytes that no other thread writes.
  void write_at(uint64_t offset, ByteSpan bytes);
  /// Sets aside so many bytes at the end for `write_at`, and returns their offset. Any thread may call it.
  [[nodiscard]] uint64_t reserve(uint64_t bytes) { return end_.fetch_add(bytes); }
  void append(ByteSpan bytes) { write_at(reserve(bytes.size()), bytes); }
  /// Writes `size` bytes of `source`, from `source_offset` on. All cores share a long range. Not within `hold_writes`.
  void copy_at(uint64_t offset, const File& source, uint64_t source_offset, uint64_t size);

  /// A multiple of this is inserted without copying where the file system can, and keeps the pieces of a hash whole.
  static constexpr uint64_t kStep = 256 << 10;
  /// Moves all that has been written back by `bytes`, which the caller must then fill. No write may be held or running.
  void insert_front(uint64_t bytes);

  /// While `place` runs, `write_at` only adds to `held`, and no other thread may call it. Held writes are carried out
  /// in any order, so `place` must not read the file, nor write a byte that may still be held.
  void hold_writes(HeldWrites& held, const std::function<void()>& place);
  /// Any thread may call it at any time.
  void carry_out(const HeldWrites& held);

  using Watcher = std::function<void(uint64_t offset, ByteSpan bytes)>;
  /// From now on, `watcher` is called after each write, by the thread that made it.
  void watch(Watcher watcher) { watcher_ = std::move(watcher); }
  /// Likewise after each `insert_front`, whose moves are no writes.
  void watch_insertions(std::function<void(uint64_t bytes)> watcher) { insertion_watcher_ = std::move(watcher); }

  /// A nameless file on the same disk, which is gone once closed.
  [[nodiscard]] File make_spool() const;

  /// Lets the disk start on what has been written, so that `sync` has little left to wait for.
  /// Pages that are on disk are released, since using them again is quicker than finding fresh ones and leaves other
  /// files cached. Any thread may call it at any time.
  void start_writeback();
  /// Waits for the disk, which is when a full one or a failing server may first show.
  void sync() const;
  /// After `sync`: releases the pages that `start_writeback` has left, which for a small file are all.
  void release_pages() const;
  /// Replaces the old file. Call `sync` first.
  void commit();

 private:
  void write_now(uint64_t offset, ByteSpan bytes);

  Path target_;
  Path hidden_;
  File file_;
  Bytes* memory_ = nullptr;
  HeldWrites* held_ = nullptr;
  Watcher watcher_;
  std::function<void(uint64_t bytes)> insertion_watcher_;
  std::atomic<uint64_t> end_ = 0;
  std::atomic<off_t> written_back_ = 0;
};

}  // namespace normbake
