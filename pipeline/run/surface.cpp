#include "pipeline/run/surface.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "pipeline/read/mosaic.h"

namespace normbake {
namespace {

TileAddress address_of(const Fields& fields) {
  const auto index = [&](const char* name) { return static_cast<int64_t>(to_number(fields.at(name)).value_or(0)); };
  return {index("x"), index("y"), fields.contains("z") ? std::optional(index("z")) : std::nullopt};
}

/// A tile that is placed like `model` but fails when it is read, so that only it and its neighbours fail.
Raster unreadable_tile(const Raster& model, const Path& path, const std::exception_ptr& error) {
  Raster tile = model;
  tile.file = std::make_shared<ImageFile>(*model.file);
  tile.file->path = path;
  tile.file->open = [error]() -> std::unique_ptr<Decoder> { std::rethrow_exception(error); };
  return tile;
}

bool has_transparent_pixel(const Raster& raster, double threshold, const std::atomic<bool>& found_elsewhere,
                           Cancel cancel) {
  if (find_channel(raster.file->metadata, "a") < 0) return false;
  const Interpretation alpha = interpret_mask(*raster.file, true);
  const double limit = threshold / alpha.values.scale;
  const Size size = raster.file->layout.size;
  BlockCache cache(cancel);
  const SourcePtr source = file_source(raster.file, alpha.recipe);
  const std::unique_ptr<RowReader> reader = source->reader(cache);
  std::vector<double> row(size.width);
  for (int y = 0; y < size.height && !found_elsewhere; ++y) {
    reader->read(0, y, row);
    if (std::ranges::any_of(row, [&](double value) { return value < limit; })) return true;
  }
  return false;
}

}  // namespace

Surface::Surface(const SurfaceFiles& files, Cancel cancel)
    : files_(files), settings_(files.job->settings), cancel_(cancel), cache_(std::make_unique<BlockCache>(cancel)) {
  open_rasters();
  lay_out();
  facts_.size = layout_.size;
  facts_.tile_width = rasters_.empty() ? 0 : rasters_[0].size.width;
  if (files.job->kernel == KernelKind::centroid) facts_.solid = choose_solid();
  const SourcePtr source = make_source();
  add_view(source, {});
  if (!rasters_.empty() && rasters_[0].to_own_grid != Orientation{}) add_view(source, rasters_[0].to_own_grid);
}

void Surface::open_rasters() {
  const size_t count = files_.files.size();
  rasters_.resize(count);
  std::vector<std::exception_ptr> errors(count);
  tbb::parallel_for(size_t{0}, count, [&](size_t i) {
    cancel_.check();
    try {
      rasters_[i] = Raster::open(files_.files[i].path, settings_.read);
    } catch (const Error&) {
      errors[i] = std::current_exception();
    }
  });
  const auto model = std::ranges::find_if(rasters_, [](const Raster& raster) { return raster.file != nullptr; });
  for (size_t i = 0; i < count; ++i) {
    const bool placed_by_name = model != rasters_.end() && !model->georeference && files_.files[i].fields.contains("x");
    if (errors[i] && !placed_by_name) std::rethrow_exception(errors[i]);
    if (errors[i]) rasters_[i] = unreadable_tile(*model, files_.files[i].path, errors[i]);
    // As one block, a tile needs no open file between the rows that a wide set reads of it.
    constexpr uint64_t kSmallTileBytes = 32 << 20;
    ImageFile& file = *rasters_[i].file;
    if (files_.is_tile_set && file.layout.forward_only && file.bytes() <= kSmallTileBytes)
      file.block = file.layout.size;
  }
}

void Surface::lay_out() {
  if (rasters_.empty()) {
    layout_.size = settings_.size.value_or(Size{});
  } else if (!files_.is_tile_set) {
    layout_ = {rasters_[0].size, {Rect::of(rasters_[0].size)}, rasters_[0].georeference};
  } else if (rasters_[0].georeference || !files_.files[0].fields.contains("x")) {
    layout_ = layout_by_georeference(rasters_);
  } else {
    std::vector<TileAddress> addresses;
    addresses.reserve(rasters_.size());
    for (const InputMatch& file : files_.files) addresses.push_back(address_of(file.fields));
    layout_ = layout_by_address(rasters_, addresses, settings_.overlap, settings_.flip_tile_y);
    facts_.has_tile_address = layout_.georeference.has_value();
  }
}

Solid Surface::choose_solid() const {
  if (settings_.solid) return *settings_.solid;
  std::atomic<bool> found = false;
  tbb::parallel_for(size_t{0}, rasters_.size(), [&](size_t i) {
    if (has_transparent_pixel(rasters_[i], settings_.centroid.threshold, found, cancel_)) found = true;
  });
  return found ? Solid::opaque : Solid::dark;
}

Interpretation Surface::interpret(const ImageFile& file) const {
  if (files_.job->kernel == KernelKind::centroid) return interpret_mask(file, facts_.solid == Solid::opaque);
  return interpret_heights(file, settings_.read, settings_.gives_ground_size() || facts_.has_tile_address);
}

SourcePtr Surface::make_source() {
  std::vector<PlacedSource> tiles;
  Interpretation& common = facts_.meaning;
  for (size_t i = 0; i < rasters_.size(); ++i) {
    const ImageFile& file = *rasters_[i].file;
    Interpretation own = interpret(file);
    if (i == 0) common = own;
    if (own.elevation != common.elevation) {
      throw Error(file.path, "its samples are of another kind than those of " + rasters_[0].file->path.string() +
                                 "; give 'values', or save both alike");
    }
    common.declares_nodata |= own.declares_nodata;
    // Tiles may differ in depth, scale or unit. All are brought to the first one's terms.
    const double unit = own.metres.value_or(1) / common.metres.value_or(1);
    const ValueMap to_common{own.values.scale * unit / common.values.scale,
                             (own.values.offset * unit - common.values.offset) / common.values.scale};
    own.recipe.map = {own.recipe.map.scale * to_common.scale, to_common(own.recipe.map.offset)};
    tiles.push_back({rasters_[i].source(own.recipe), layout_.areas[i]});
  }
  return tiles.size() == 1 ? tiles[0].source : mosaic_source(layout_.size, std::move(tiles));
}

void Surface::add_view(const SourcePtr& north_up, Orientation orientation) {
  SurfaceFacts facts = facts_;
  if (layout_.georeference)
    facts.georeference =
        layout_.georeference->flipped(layout_.size, orientation.columns_reversed, orientation.rows_reversed);
  views_.push_back({orientation, oriented(north_up, orientation), facts.georeference,
                    set_up_kernel(files_.job->kernel, settings_, facts)});
}

std::optional<Georeference> Surface::place_of(const SurfaceView& view, const Rect& area) const {
  if (!view.georeference) return std::nullopt;
  const size_t tile = std::ranges::find(layout_.areas, area) - layout_.areas.begin();
  const std::optional<Georeference>& own = tile < rasters_.size() ? rasters_[tile].georeference : std::nullopt;
  const Georeference north_up = own ? *own : layout_.georeference.value_or(Georeference{}).from(area.x, area.y);
  return north_up.flipped(area.size(), view.from_north_up.columns_reversed, view.from_north_up.rows_reversed);
}

bool Surface::may_have_nodata(const Rect& area) const {
  if (facts_.meaning.declares_nodata || rasters_.size() < 2) return facts_.meaning.declares_nodata;
  std::vector<Rect> parts;
  for (const Rect& tile : layout_.areas) {
    const Rect part = tile.clipped(area);
    if (part == area) return false;
    if (!part.empty()) parts.push_back(part);
  }
  // A gap starts on the first row, or right below a tile.
  std::ranges::sort(parts, {}, &Rect::x);
  std::set<int> rows{area.y};
  for (const Rect& part : parts) rows.insert(std::min(part.bottom(), area.bottom() - 1));
  return std::ranges::any_of(rows, [&](int y) {
    int covered = area.x;
    for (const Rect& part : parts) {
      if (part.y <= y && y < part.bottom() && part.x <= covered) covered = std::max(covered, part.right());
    }
    return covered < area.right();
  });
}

}  // namespace normbake
