#include "pipeline/inspect/map_file.h"

#include "pipeline/inspect/picture.h"

namespace normbake {
namespace {

bool is_grey(const NormalMap& map, const InspectOptions& options) {
  constexpr double kMostSpread = 0.02;  // two codes, which a lossy format may add
  (void)plan_inspection({map.reading()}, 1, options);
  NormalMap::Reader reader(map, {}, 0, 1);
  VectorRow row;
  for (int line = 0; line < map.size().height; ++line) {
    reader.read(line, row);
    const auto& [x, y, z] = row.xyz;
    for (size_t i = 0; i < x.size(); ++i) {
      if (std::abs(x[i] - y[i]) + std::abs(y[i] - z[i]) > kMostSpread) return false;
    }
  }
  return true;
}

}  // namespace

Meaning Meaning::of(const ImageFile& file) {
  if (is_picture(file)) return {Kind::picture};
  if (auto record = OutputRecord::parse(file.metadata.description)) return {Kind::recorded, std::move(record)};
  return {count_colors(file) == 1 ? Kind::grey : Kind::normals};
}

bool Meaning::has_vectors() const {
  if (!record) return kind == Kind::normals;
  const std::vector<std::string> parts = split(record->content.to_text(), ',');
  return record->content.is_vector() || (std::ranges::count(parts, "x") > 0 && std::ranges::count(parts, "y") > 0);
}

std::string Meaning::to_text() const {
  if (record) return record->content.to_text();
  if (kind == Kind::grey) return "grey values";
  if (kind == Kind::picture) return "a picture";
  return kind == Kind::colors ? "colours" : "normal";
}

MapFile::MapFile(Raster raster, Meaning meaning, Cancel cancel)
    : raster_(std::move(raster)), meaning_(std::move(meaning)), cache_(std::make_unique<BlockCache>(cancel)) {
  if (meaning_.has_vectors()) vectors_ = std::make_unique<NormalMap>(raster_, cancel);
}

MapFile MapFile::open(const Path& path, const InspectOptions& options) {
  const Raster raster = Raster::open(path);
  MapFile file(raster, Meaning::of(*raster.file), options.cancel);
  if (file.meaning_.kind == Meaning::Kind::normals && is_grey(*file.vectors_, options))
    return {raster, {Meaning::Kind::grey}, options.cancel};
  return file;
}

ValueSet MapFile::values() const {
  if (meaning_.record) return {recorded_values(raster_, *meaning_.record), cache_.get()};
  if (meaning_.kind == Meaning::Kind::normals) return {{}, cache_.get()};
  if (meaning_.kind == Meaning::Kind::grey) return {{grey_value(raster_)}, cache_.get()};
  return {color_values(raster_), cache_.get()};
}

ValueSet MapFile::values_beside_vectors() const {
  ValueSet set = values();
  if (vectors_) std::erase_if(set.channels, [](const ValueChannel& channel) { return channel.is_axis; });
  return set;
}

std::vector<ValueChannel> MapFile::alpha_and_mask() const { return normbake::alpha_and_mask(raster_, meaning_.record); }

}  // namespace normbake
