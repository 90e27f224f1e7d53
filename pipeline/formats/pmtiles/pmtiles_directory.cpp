#include "pipeline/formats/pmtiles/pmtiles_directory.h"

#include <libdeflate.h>

#include <bit>
#include <new>

namespace normbake {
namespace {

/// 1 + 4 + 16 + ...
uint64_t tiles_in_lower_zooms(int zoom) { return ((uint64_t{1} << (2U * zoom)) - 1) / 3; }

/// Seven bits a byte, the lowest first. The top bit says that more follow.
void append_varint(uint64_t value, Bytes& out) {
  for (; value >= 0x80; value >>= 7U) *out.extend(1) = static_cast<std::byte>(value | 0x80U);
  *out.extend(1) = static_cast<std::byte>(value);
}

/// Entries [begin, end), as four columns: ids, lengths of runs, sizes and offsets.
void append_directory(const PmtilesEntries& entries, size_t begin, size_t end, Bytes& out) {
  Bytes columns;
  append_varint(end - begin, columns);
  for (size_t i = begin; i < end; ++i) append_varint(entries[i].id - (i > begin ? entries[i - 1].id : 0), columns);
  for (size_t i = begin; i < end; ++i) append_varint(entries[i].is_leaf ? 0 : 1, columns);
  for (size_t i = begin; i < end; ++i) append_varint(entries[i].size, columns);
  for (size_t i = begin; i < end; ++i) {
    const bool follows_previous = i > begin && entries[i].offset == entries[i - 1].offset + entries[i - 1].size;
    append_varint(follows_previous ? 0 : entries[i].offset + 1, columns);
  }
  append_gzipped(columns.view(), out);
}

PmtilesDirectories with_leaves(const PmtilesEntries& tiles, size_t tiles_in_leaf) {
  PmtilesDirectories directories;
  PmtilesEntries leaves;
  for (size_t first = 0; first < tiles.size(); first += tiles_in_leaf) {
    const size_t offset = directories.leaves.size();
    append_directory(tiles, first, std::min(first + tiles_in_leaf, tiles.size()), directories.leaves);
    const auto size = static_cast<uint32_t>(directories.leaves.size() - offset);
    leaves.push_back({.id = tiles[first].id, .offset = offset, .size = size, .is_leaf = true});
  }
  append_directory(leaves, 0, leaves.size(), directories.root);
  return directories;
}

}  // namespace

uint64_t pmtiles_id(int zoom, uint32_t x, uint32_t y) {
  uint64_t along_curve = 0;
  for (uint32_t half = (1U << static_cast<unsigned>(zoom)) / 2; half > 0; half /= 2) {
    // The curve visits the quarters north-west, south-west, south-east, north-east.
    const bool east = (x & half) != 0;
    const bool south = (y & half) != 0;
    along_curve = 4 * along_curve + (east ? 2 : 0) + (east != south ? 1 : 0);
    // Within the northern two it is mirrored about a diagonal.
    if (south) continue;
    std::swap(x, y);
    if (east) {
      x = ~x;
      y = ~y;
    }
  }
  return tiles_in_lower_zooms(zoom) + along_curve;
}

int zoom_of_pmtiles_id(uint64_t id) {
  constexpr int kHighestZoom = 31;
  int zoom = 0;
  while (zoom < kHighestZoom && id >= tiles_in_lower_zooms(zoom + 1)) ++zoom;
  return zoom;
}

PmtilesDirectories pmtiles_directories(const PmtilesEntries& tiles, size_t most_root_bytes) {
  // A reader fetches a whole leaf for one tile, so leaves grow only when the root cannot list them all.
  constexpr size_t kTilesInSmallLeaf = 4096;
  constexpr size_t kLeastBytesOfEntry = 2;  // in practice, once compressed
  if (tiles.size() <= most_root_bytes) {
    PmtilesDirectories root_alone;
    append_directory(tiles, 0, tiles.size(), root_alone.root);
    if (root_alone.root.size() <= most_root_bytes) return root_alone;
  }
  const size_t most_leaves = most_root_bytes / kLeastBytesOfEntry;
  for (size_t in_leaf = std::max(kTilesInSmallLeaf, std::bit_ceil(tiles.size() / most_leaves));; in_leaf *= 2) {
    PmtilesDirectories directories = with_leaves(tiles, in_leaf);
    if (directories.root.size() <= most_root_bytes) return directories;
  }
}

void append_gzipped(ByteSpan bytes, Bytes& out) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(6), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const size_t room = libdeflate_gzip_compress_bound(compressor.get(), bytes.size());
  const size_t used = libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), out.extend(room), room);
  out.resize(out.size() - room + used);
}

}  // namespace normbake
