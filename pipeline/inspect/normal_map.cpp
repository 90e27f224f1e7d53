#include "pipeline/inspect/normal_map.h"

#include <algorithm>

#include "pipeline/formats/formats.h"
#include "pipeline/formats/gpu/moved_channels.h"
#include "pipeline/inspect/picture.h"
#include "pipeline/plan/memory_plan.h"
#include "pipeline/platform/paths.h"
#include "pipeline/platform/too_little_memory.h"

namespace normbake {
namespace {

/// The channels with these one-letter names, up to the first that is missing.
std::vector<int> channels_named(const Metadata& metadata, std::string_view letters) {
  std::vector<int> found;
  for (const char letter : letters) {
    const int index = find_channel(metadata, std::string(1, letter));
    if (index < 0) break;
    found.push_back(index);
  }
  return found;
}

/// The two or three channels that hold the vectors. Throws if the file has none such.
std::vector<int> vector_channels(const ImageFile& file, bool has_alpha) {
  for (const std::string_view letters : {"rgb", "xyz"}) {
    std::vector<int> named = channels_named(file.metadata, letters);
    if (named.size() >= 2) return named;
  }
  const int colors = file.layout.channels - (has_alpha ? 1 : 0);
  if (colors == 3) return {0, 1, 2};
  throw Error(file.path,
              "is no normal map: it has no red and green; if it is a height map, bake it with 'normbake planar'");
}

/// The channels of x, y and, if it is there, z in a packed list. Throws for any other content.
std::vector<int> listed_axes(const ImageFile& file, const Content& content) {
  const std::vector<int> named = channels_named(file.metadata, "rgba");
  std::vector<int> channels;
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = std::ranges::find_if(content.parts, [&](const Content::Part& candidate) {
      return candidate.map == find_map(kNormalPlane) && candidate.axis == axis;
    });
    const auto position = static_cast<int>(part - content.parts.begin());
    if (part == content.parts.end() || position >= file.layout.channels) break;
    channels.push_back(position < std::ssize(named) ? named[position] : position);
  }
  if (channels.size() < 2)
    throw Error(file.path, "is no normal map: it was baked with 'map: " + content.to_text() + "'");
  return channels;
}

}  // namespace

NormalMap::NormalMap(const Path& path, Cancel cancel) : raster_(Raster::open(path)), cache_(cancel) {
  const ImageFile& file = *raster_.file;
  const Metadata& metadata = file.metadata;
  const std::optional<OutputRecord> record = OutputRecord::parse(metadata.description);
  recorded_ = record.has_value();
  format_ = record.value_or(OutputRecord{.alpha = find_map(kMaskPlane)});

  const int alpha = find_channel(metadata, "a");
  std::vector<int> indices;
  if (!format_.content.is_vector()) {
    indices = listed_axes(file, format_.content);
  } else if (const auto moved = recorded_ ? std::nullopt : moved_vector_channels(file)) {
    indices.assign(moved->begin(), moved->end());
    format_.alpha = nullptr;
  } else {
    indices = vector_channels(file, alpha >= 0);
  }
  for (const int index : indices) colors_.push_back(channel(index));
  if (alpha >= 0 && format_.alpha == find_map(kMaskPlane)) mask_ = channel(alpha);
  full_scale_ = metadata.max_value.value_or(1 / interpret_channel(file, 0).values.scale);

  if (colors_.size() == 2 && format_.vectors.encoding == Encoding::xyz) format_.vectors.encoding = Encoding::xy;
  if (format_.vectors.encoding != Encoding::xyz) colors_.resize(2);
  if (!recorded_ && !is_unsigned(file.layout.type) && holds_negative_values())
    format_.vectors.range = Range::signed_unit;
}

SourcePtr NormalMap::channel(int index) const { return raster_.source(unit_recipe(*raster_.file, index)); }

bool NormalMap::holds_negative_values() const {
  constexpr double kRinging = -0.05;  // what a resampling filter may leave in an unsigned map
  std::vector<double> row(size().width);
  const std::array readers{colors_[0]->reader(cache_), colors_[1]->reader(cache_)};
  bool all_flat = true;
  for (int y = 0; y < size().height; ++y) {
    for (const auto& reader : readers) {
      reader->read(0, y, row);
      if (std::ranges::any_of(row, [](double value) { return value < kRinging; })) return true;
      all_flat &= std::ranges::none_of(row, [](double value) { return value > 0.25; });
    }
  }
  return all_flat;  // a gentle signed map lies around 0, and an unsigned one around one half
}

uint64_t NormalMap::bytes_for(int slots, int band_rows) const {
  const ImageFile& file = *raster_.file;
  return colors_[0]->block_bytes({0, 0, size().width, slots * band_rows + file.block.height + 1}) +
         file.layout.decoder_bytes;
}

NormalMap::Reader::Reader(const NormalMap& map, const VectorFormat& undo, int first_row, int rows)
    : width_(map.size().width), format_(undo) {
  format_.encoding = map.format_.vectors.encoding;
  format_.range = map.format_.vectors.range;
  map.colors_[0]->prefetch(map.cache_, {0, first_row, width_, rows});
  for (const SourcePtr& color : map.colors_) colors_.push_back(color->reader(map.cache_));
  if (map.mask_) mask_ = map.mask_->reader(map.cache_);
}

void NormalMap::Reader::read(int y, VectorRow& row) {
  for (auto& component : row.xyz) component.resize(width_);
  for (size_t k = 0; k < colors_.size(); ++k) colors_[k]->read(0, y, row.xyz[k]);
  format_.decode(row.xyz);
  row.mask.resize(width_, 1);
  if (mask_) mask_->read(0, y, row.mask);
}

BandPass plan_inspection(const std::vector<const NormalMap*>& maps, int band_rows, const InspectOptions& options) {
  constexpr uint64_t kBytesPerColumn = 512;  // rows of doubles, and a band of a picture
  const uint64_t budget = memory_budget(options.memory);
  const Size size = maps[0]->size();
  const auto cache_bytes = [&](int slots) {
    uint64_t bytes = 0;
    for (const NormalMap* map : maps) bytes += map->bytes_for(slots, band_rows);
    return bytes;
  };
  const MemoryNeeds needs{.each_slot = kBytesPerColumn * size.width, .cache = cache_bytes};
  const MemoryPlan plan = fit_slots(needs, size.height, band_rows, budget);
  if (plan.total_bytes > budget) throw Error(maps[0]->path(), TooLittleMemory(plan.total_bytes, budget).what());
  for (const NormalMap* map : maps) map->reserve(plan.slots, band_rows);
  return {.size = size, .band_rows = band_rows, .slots = plan.slots, .cancel = options.cancel};
}

void check_picture_path(const Path& path, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) {
    if (is_same_file(path, input)) throw Error(path, "the output is also an input; give it another name");
  }
  if (writer_for(path).kind != Writer::Kind::image) throw Error(path, "a picture needs an image format, such as PNG");
}

void write_picture(const Path& path, const BandPass& pass) {
  const std::vector<Depth>& depths = writer_for(path).depths;
  const Depth depth = std::ranges::count(depths, Depth::u8) > 0 ? Depth::u8 : depths[0];
  OpenOutput output(path, plain_layout(path, plain_packing(kColorPlane, depth), pass.size, pass.band_rows));
  run_band_pass(pass, std::array{output.band_output()});
  output.file.sync();
  output.file.commit();
}

}  // namespace normbake
