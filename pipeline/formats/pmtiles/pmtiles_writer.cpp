// The file is: header, root directory, zeros up to 16 KiB, tiles, metadata, leaf directories.
// So no tile has to wait for the directories, whose sizes are known only at the end.
#include "pipeline/formats/pmtiles/pmtiles_writer.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "pipeline/formats/little_endian.h"

namespace normbake {
namespace {

constexpr size_t kHeaderBytes = 127;
/// Readers fetch this much first, and it must hold the header and the root.
constexpr size_t kFrontBytes = 16384;

struct Section {
  uint64_t offset = 0;
  uint64_t size = 0;
};

Section append_section(ByteSpan bytes, OutputFile& file) {
  const Section section{.offset = file.size(), .size = bytes.size()};
  file.append(bytes);
  return section;
}

Bytes metadata_of(const PmtilesDescription& description) {
  const bool is_png = description.tile_type == PmtilesDescription::TileType::png;
  nlohmann::json metadata{{"name", description.name}, {"format", is_png ? "png" : "webp"}};
  if (!description.description.empty()) metadata["description"] = description.description;
  if (!description.encoding.empty()) metadata["encoding"] = description.encoding;
  Bytes gzipped;
  append_gzipped(bytes_of(metadata.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)), gzipped);
  return gzipped;
}

void append_position(double longitude, double latitude, Bytes& header) {
  constexpr double kUnitsInDegree = 1e7;
  for (const double degrees : {longitude, latitude})
    append_little_endian(static_cast<int32_t>(std::lround(degrees * kUnitsInDegree)), header);
}

void append_bounds_and_centre(const PmtilesDescription& area, uint8_t centre_zoom, Bytes& header) {
  const double width = area.east - area.west + (area.east < area.west ? 360 : 0);
  const double centre = std::remainder(area.west + width / 2, 360);
  // Readers want west to be less than east, so an area across the date line gets all longitudes.
  constexpr double kRounding = 1e-8;
  const bool crosses_date_line = std::abs(centre) + width / 2 > 180 + kRounding;
  append_position(crosses_date_line ? -180 : centre - width / 2, area.south, header);
  append_position(crosses_date_line ? 180 : centre + width / 2, area.north, header);
  append_little_endian(centre_zoom, header);
  append_position(centre, (area.south + area.north) / 2, header);
}

}  // namespace

PmtilesWriter::PmtilesWriter(OutputFile& file, PmtilesDescription description)
    : file_(file), description_(std::move(description)) {
  static_cast<void>(file.reserve(kFrontBytes));
}

void PmtilesWriter::list(uint64_t id, size_t size) {
  tiles_.push_back({.id = id, .offset = tile_bytes_, .size = static_cast<uint32_t>(size)});
  tile_bytes_ += size;
}

void PmtilesWriter::add(uint64_t id, ByteSpan tile) {
  list(id, tile.size());
  file_.append(tile);
}

void PmtilesWriter::add_stored(std::span<const StoredTile> tiles, const File& source, uint64_t offset) {
  const uint64_t before = tile_bytes_;
  for (const StoredTile& tile : tiles) list(tile.id, tile.size);
  const uint64_t size = tile_bytes_ - before;
  file_.copy_at(file_.reserve(size), source, offset, size);
}

void PmtilesWriter::finish() {
  if (tiles_.empty()) throw Error(file_.name(), "every tile is empty; check 'bounds' and the input's nodata value");
  const bool is_clustered = std::ranges::is_sorted(tiles_, {}, &PmtilesEntry::id);
  if (!is_clustered) std::ranges::sort(tiles_, {}, &PmtilesEntry::id);
  if (std::ranges::adjacent_find(tiles_, {}, &PmtilesEntry::id) != tiles_.end())
    throw Error(file_.name(), "a tile was made twice; please report this");

  const PmtilesDirectories directories = pmtiles_directories(tiles_, kFrontBytes - kHeaderBytes);
  const Section root{.offset = kHeaderBytes, .size = directories.root.size()};
  const Section tiles{.offset = kFrontBytes, .size = tile_bytes_};
  const Section metadata = append_section(metadata_of(description_).view(), file_);
  const Section leaves = append_section(directories.leaves.view(), file_);

  Bytes front;
  front.append(bytes_of("PMTiles\x03"));
  for (const Section& section : {root, metadata, leaves, tiles}) {
    append_little_endian(section.offset, front);
    append_little_endian(section.size, front);
  }
  // The counts of tiles, of entries and of different contents are equal, since no tile is shared.
  for (int count = 0; count < 3; ++count) append_little_endian<uint64_t>(tiles_.size(), front);
  constexpr uint8_t kDirectoriesAreGzipped = 2;
  constexpr uint8_t kTilesAreStoredAsTheyAre = 1;
  const auto min_zoom = static_cast<uint8_t>(zoom_of_pmtiles_id(tiles_.front().id));
  const auto max_zoom = static_cast<uint8_t>(zoom_of_pmtiles_id(tiles_.back().id));
  for (const uint8_t field : {static_cast<uint8_t>(is_clustered), kDirectoriesAreGzipped, kTilesAreStoredAsTheyAre,
                              static_cast<uint8_t>(description_.tile_type), min_zoom, max_zoom}) {
    append_little_endian(field, front);
  }
  append_bounds_and_centre(description_, min_zoom, front);
  front.append(directories.root.view());
  file_.write_at(0, front.view());
}

}  // namespace normbake
