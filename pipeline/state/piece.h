#pragma once

// A piece is the file that a part of an `Assembly` leaves: sections of bytes for its joins, and a label.

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/platform/output_file.h"

namespace normbake {

/// What a part was made from, and which files it made. It is in the piece, so every shard can read it at once.
struct PieceLabel {
  /// Hashes, but for the version.
  struct Origin {
    std::string version;
    std::string settings;
    std::string inputs;

    bool operator==(const Origin&) const = default;
  };

  struct Output {
    std::string path;  ///< from the job file's folder
    std::string hash;
    bool is_tile = false;  ///< or else of no use without the tiles, so that it is deleted as soon as it is an orphan
  };

  Origin origin;
  uint64_t bytes = 0;  ///< of the outputs
  std::vector<Output> outputs;
};

struct PieceSection {
  uint64_t target = 0;  ///< the index of the target that it is for
  uint64_t tag = 0;     ///< means what its assembly likes
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t checksum = 0;
};

class PieceWriter {
 public:
  explicit PieceWriter(const Path& path) : file_(path) {}

  /// Any thread may call it.
  void add(size_t target, uint64_t tag, ByteSpan bytes);
  /// Completes the file, which has yet to be flushed and committed.
  [[nodiscard]] OutputFile& finish(const PieceLabel& label);

 private:
  OutputFile file_;
  std::mutex mutex_;
  std::vector<PieceSection> sections_;
};

class Piece {
 public:
  /// Nothing if the file is missing, or its label is damaged.
  [[nodiscard]] static std::optional<Piece> open(const Path& path);

  [[nodiscard]] const PieceLabel& label() const { return label_; }
  /// Sorted by target and tag.
  [[nodiscard]] const std::vector<PieceSection>& sections() const { return sections_; }
  /// Appends a section's bytes. If they are damaged, it removes the piece, so that the next run makes it, and throws.
  void read(const PieceSection& section, Bytes& out) const;
  [[nodiscard]] bool is_sound() const;

 private:
  [[nodiscard]] bool try_to_read(const PieceSection& section, Bytes& out) const;

  File file_;
  PieceLabel label_;
  std::vector<PieceSection> sections_;
};

}  // namespace normbake
