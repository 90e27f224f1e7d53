#pragma once

#include <cstdint>
#include <deque>

#include "pipeline/platform/bytes.h"

namespace normbake {

/// A tile's number: lower zooms come first, and each zoom follows a Hilbert curve. So the tiles beneath any one tile
/// have consecutive numbers. `zoom` is at most 31, and rows count from the north.
[[nodiscard]] uint64_t pmtiles_id(int zoom, uint32_t x, uint32_t y);
[[nodiscard]] int zoom_of_pmtiles_id(uint64_t id);

/// Where a tile lies among the tiles, or a leaf directory among the leaves.
struct PmtilesEntry {
  uint64_t id = 0;  ///< of a leaf: its first tile's
  uint64_t offset = 0;
  uint32_t size = 0;
  bool is_leaf = false;
};
using PmtilesEntries = std::deque<PmtilesEntry>;  // which grows without moving

/// Both compressed.
struct PmtilesDirectories {
  Bytes root;
  Bytes leaves;  ///< empty if the root holds every tile
};

/// `tiles` are sorted by id. The root has at most `most_root_bytes`.
[[nodiscard]] PmtilesDirectories pmtiles_directories(const PmtilesEntries& tiles, size_t most_root_bytes);

/// How an archive stores its directories and its metadata.
void append_gzipped(ByteSpan bytes, Bytes& out);

}  // namespace normbake
