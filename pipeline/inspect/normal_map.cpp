#include "pipeline/inspect/normal_map.h"

#include <algorithm>

#include "pipeline/formats/formats.h"
#include "pipeline/plan/memory_plan.h"
#include "pipeline/platform/too_little_memory.h"

namespace normbake {

NormalMap::NormalMap(const Path& path, Cancel cancel) : raster_(Raster::open(path)), cache_(cancel) {
  const ImageFile& file = *raster_.file;
  const Metadata& metadata = file.metadata;
  const std::optional<RecordedFormat> record = RecordedFormat::parse(metadata.description);
  recorded_ = record.has_value();
  format_ = record.value_or(RecordedFormat{.alpha = Alpha::mask});

  const int alpha = find_channel(metadata, "a");
  for (const char* names : {"rgb", "xyz"}) {
    if (colors_.size() >= 2) break;
    colors_.clear();
    for (const char* name = names; *name != '\0' && find_channel(metadata, {name, 1}) >= 0; ++name)
      colors_.push_back(channel(find_channel(metadata, {name, 1})));
  }
  if (colors_.size() < 2 && file.layout.channels - (alpha >= 0 ? 1 : 0) == 3)
    colors_ = {channel(0), channel(1), channel(2)};
  if (colors_.size() < 2)
    throw Error(path,
                "is no normal map: it has no red and green; if it is a height map, bake it with 'normbake planar'");
  if (alpha >= 0 && format_.alpha == Alpha::mask) mask_ = channel(alpha);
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
  const uint64_t budget = options.memory > 0 ? options.memory : default_memory_budget();
  const Size size = maps[0]->size();
  BandPass pass{.size = size, .band_rows = band_rows, .cancel = options.cancel};
  for (const int slots : {1, slots_for(size.height, band_rows)}) {
    uint64_t bytes = slots * kBytesPerColumn * size.width;
    for (const NormalMap* map : maps) bytes += map->bytes_for(slots, band_rows);
    if (bytes > budget && slots == 1) throw Error(maps[0]->path(), TooLittleMemory(bytes, budget).what());
    if (bytes <= budget) pass.slots = slots;
  }
  for (const NormalMap* map : maps) map->reserve(pass.slots, band_rows);
  return pass;
}

void check_picture_path(const Path& path, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) {
    std::error_code error;
    if (std::filesystem::equivalent(path, input, error))
      throw Error(path, "the output is also an input; give it another name");
  }
  if (format_of(path).kind != Format::Kind::image) throw Error(path, "a picture needs an image format, such as PNG");
}

void write_picture(const Path& path, const BandPass& pass) {
  const Format& format = format_of(path);
  const bool has_bytes = std::ranges::count(format.depths, Depth::u8) > 0;
  OutputLayout layout =
      plan_layout(path, {.depth = has_bytes ? Depth::u8 : format.depths[0]}, {pass.size, pass.band_rows});
  layout.description.clear();
  const std::array outputs{std::make_unique<OpenOutput>(path, layout)};
  run_band_pass(pass, outputs);
  outputs[0]->file.sync();
  outputs[0]->file.commit();
}

}  // namespace normbake
