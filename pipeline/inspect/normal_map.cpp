#include "pipeline/inspect/normal_map.h"

#include <algorithm>

#include "pipeline/formats/formats.h"
#include "pipeline/inspect/picture.h"
#include "pipeline/plan/memory_plan.h"
#include "pipeline/platform/paths.h"
#include "pipeline/platform/too_little_memory.h"
#include "pipeline/surface/vector_channels.h"

namespace normbake {

NormalMap::NormalMap(const Path& path, Cancel cancel) : raster_(Raster::open(path)), cache_(cancel) {
  const ImageFile& file = *raster_.file;
  const VectorChannels channels = VectorChannels::of(file);
  recorded_ = channels.record.has_value();
  format_ = channels.record.value_or(OutputRecord{.knows_convention = false});
  format_.vectors = channels.format;
  full_scale_ = channels.full_scale;
  for (const int index : channels.values) colors_.push_back(channel(index));
  if (recorded_ ? channels.records_a_mask() : channels.alpha >= 0) mask_ = channel(channels.alpha);
  if (!recorded_ && !is_unsigned(file.layout.type) && holds_signed_values()) format_.vectors.range = Range::signed_unit;
}

SourcePtr NormalMap::channel(int index) const { return raster_.source(unit_recipe(*raster_.file, index)); }

bool NormalMap::holds_signed_values() const {
  std::vector<double> row(size().width);
  const std::array readers{colors_[0]->reader(cache_), colors_[1]->reader(cache_)};
  ValueRange range;
  for (int y = 0; y < size().height && range.low >= kRinging; ++y) {
    for (const auto& reader : readers) {
      reader->read(0, y, row);
      range.include(range_of(row));
    }
  }
  return are_signed(range);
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
