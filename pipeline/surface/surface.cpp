#include "pipeline/surface/surface.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "pipeline/formats/raw/raw_decoder.h"

namespace normbake {
namespace {

TileAddress address_of(const Fields& fields) {
  const std::optional<int64_t> zoom = fields.has("z") ? std::optional(fields.index_of("z")) : std::nullopt;
  return {fields.index_of("x"), fields.index_of("y"), zoom};
}

/// A tile that is placed like `model` but fails when it is read, so that only it and its neighbours fail.
Raster unreadable_tile(const Raster& model, const std::string& path, const std::exception_ptr& error) {
  Raster tile = model;
  tile.file = std::make_shared<ImageFile>(*model.file);
  tile.file->path = path;
  tile.file->opener = [error](const Path&) -> std::unique_ptr<Decoder> { std::rethrow_exception(error); };
  return tile;
}

/// From what `own` yields to what `common` does. Tiles may differ in depth, scale or unit.
ValueMap to_terms_of(const Interpretation& common, const Interpretation& own) {
  const double unit = own.metres.value_or(1) / common.metres.value_or(1);
  return {own.values.scale * unit / common.values.scale,
          (own.values.offset * unit - common.values.offset) / common.values.scale};
}

std::vector<Expectation> idle_channels_of(const std::shared_ptr<ImageFile>& file, const ChannelVerdict& verdict) {
  std::vector<Expectation> expectations;
  const int alpha = find_channel(file->metadata, "a");
  for (const IdleChannel& idle : verdict.idle) {
    const int channel = find_channel(file->metadata, idle.name);
    if (channel < 0 || find_channel(file->metadata, verdict.height) < 0) continue;
    SampleRecipe recipe = unit_recipe(*file, channel);
    if (verdict.has_backdrop || find_channel(file->metadata, verdict.height) == alpha) recipe.nodata_channel = alpha;
    const Error error(file->path, fmt::format("its channel {} varies, though elsewhere only {} does; give 'channel'",
                                              idle.name, verdict.height));
    expectations.push_back({file_source(file, recipe), idle.range, std::make_exception_ptr(Contradiction(error))});
  }
  return expectations;
}

}  // namespace

Surface::Surface(SurfaceRequest request, const SurveyOptions& options)
    : request_(std::move(request)),
      options_(options),
      cache_(options.cancel),
      sampler_(rasters_, cache_, options.memory, options.cancel) {
  if (request_.role == InputRole::none) {
    layout_.size = request_.hints.size;
    index_ = std::make_unique<TileIndex>(layout_.areas);
    return;
  }
  verdict_ = request_.verdict.value_or(Verdict{.overlap = request_.tiles.overlap.value_or(0)});
  open_rasters();
  lay_out();
  if (!request_.verdict) survey_and_lay_out(options.look);
  index_ = std::make_unique<TileIndex>(layout_.areas);
  find_common_meaning();
}

void Surface::open_rasters() {
  if (request_.in_memory != nullptr) {
    rasters_ = {Raster::of(*request_.in_memory, request_.read)};
    return;
  }
  const size_t count = request_.files.size();
  rasters_.assign(count, {});
  std::vector<std::exception_ptr> errors(count);
  tbb::parallel_for(size_t{0}, count, [&](size_t i) {
    options_.cancel.check();
    ReadSettings read = request_.read;
    if (const auto type = raw_type_of(request_.files[i].path); type && verdict_.big_endian)
      read.raw_type = RawType{type->type, true};
    try {
      rasters_[i] = Raster::open(request_.files[i].path, read);
    } catch (const Error&) {
      errors[i] = std::current_exception();
    }
  });
  const auto model = std::ranges::find_if(rasters_, [](const Raster& raster) { return raster.file != nullptr; });
  for (size_t i = 0; i < count; ++i) {
    const bool placed_by_name =
        model != rasters_.end() && !model->is_georeferenced() && request_.files[i].fields.has("x");
    if (errors[i] && !placed_by_name) std::rethrow_exception(errors[i]);
    if (errors[i]) rasters_[i] = unreadable_tile(*model, request_.files[i].path, errors[i]);
    // As one block, a tile needs no open file between the rows that a wide set reads of it.
    constexpr uint64_t kSmallTileBytes = 32 << 20;
    ImageFile& file = *rasters_[i].file;
    if (request_.is_tile_set && file.layout.forward_only && file.bytes() <= kSmallTileBytes)
      file.block = file.layout.size;
  }
}

void Surface::survey_and_lay_out(Look look) {
  const ReadSettings& read = request_.read;
  const bool has_assumed_type = rasters_[0].file->metadata.is_headerless && !read.raw_type && !read.raw_channels;
  if (has_assumed_type && survey_headerless(sampler_, read)) {
    verdict_.big_endian = true;
    cache_.clear();
    open_rasters();
  }

  if (request_.role == InputRole::heights) {
    verdict_.channels = survey_channels(sampler_, read, look);
  } else if (request_.role == InputRole::normals) {
    verdict_.vectors = survey_vectors(sampler_, request_.hints.has_convention);
  } else if (request_.hints.solid) {
    verdict_.solid = *request_.hints.solid;
  } else {
    const std::vector<Rect>& areas = layout_.areas;
    const size_t top = std::ranges::min_element(areas, {}, &Rect::y) - areas.begin();
    const size_t bottom = std::ranges::max_element(areas, {}, &Rect::bottom) - areas.begin();
    verdict_.solid = survey_solid(sampler_, request_.hints.threshold, top, bottom);
  }

  if (const std::vector<TileAddress> tiles = addresses(); !request_.tiles.overlap && !tiles.empty()) {
    verdict_.overlap = survey_overlap(sampler_, tiles, request_.tiles.flip_tile_y,
                                      [this](const ImageFile& file) { return in_own_values(interpret(file)); });
    if (verdict_.overlap > 0) lay_out();
  }
}

std::vector<TileAddress> Surface::addresses() const {
  std::vector<TileAddress> all;
  if (!request_.is_tile_set || rasters_[0].is_georeferenced() || !request_.files[0].fields.has("x")) return all;
  all.reserve(rasters_.size());
  for (const InputMatch& file : request_.files) all.push_back(address_of(file.fields));
  return all;
}

void Surface::lay_out() {
  const auto tile_at = [this](size_t index) {
    const Raster& raster = rasters_[index];
    return Tile{.path = raster.file->path, .size = raster.size, .georeference = raster.georeference()};
  };
  const Tiles tiles{rasters_.size(), tile_at};
  if (!request_.is_tile_set) {
    layout_ = {rasters_[0].size, {Rect::of(rasters_[0].size)}, rasters_[0].georeference()};
  } else if (const std::vector<TileAddress> named = addresses(); named.empty()) {
    layout_ = layout_by_georeference(tiles);
  } else {
    layout_ = layout_by_address(tiles, named, verdict_.overlap, request_.tiles.flip_tile_y);
    has_tile_address_ = layout_.georeference.has_value();
  }
}

Interpretation Surface::interpret(const ImageFile& file) const {
  if (request_.role == InputRole::mask) return interpret_mask(file, verdict_.solid == Solid::opaque);
  if (request_.role == InputRole::normals) return interpret_channel(file, 0);
  Interpretation meaning =
      interpret_heights(file, request_.read, verdict_.channels, request_.hints.has_ground_size || has_tile_address_);
  meaning.values.offset -= datum_ / meaning.metres.value_or(1);
  return meaning;
}

void Surface::find_common_meaning() {
  meaning_ = interpret(*rasters_[0].file);
  for (const Raster& raster : std::span(rasters_).subspan(1)) {
    const Interpretation own = interpret(*raster.file);
    if (own.elevation != meaning_.elevation) {
      throw Error(raster.file->path, "its samples are of another kind than those of " + rasters_[0].file->path +
                                         "; give 'values', or save both alike");
    }
    meaning_.declares_nodata |= own.declares_nodata;
    if (meaning_.unknown_unit.empty()) meaning_.unknown_unit = own.unknown_unit;
  }
}

bool Surface::settle_scale(const std::optional<Relief>& relief) {
  if (relief && !request_.verdict && (relief->is_assumed || relief->planet_radius > 0)) {
    verdict_.radii = survey_scale(sampler_, *relief, [this](const ImageFile& file) { return interpret(file); });
  }
  if (!relief || !verdict_.radii) return false;
  datum_ = relief->planet_radius;
  find_common_meaning();
  meaning_.values_text += ", as distances from the planet's centre";
  return true;
}

SourcePtr Surface::source_of(const Raster& raster, const std::optional<FillScale>& fills) const {
  const Interpretation own = interpret(*raster.file);
  const ValueMap to_common = to_terms_of(meaning_, own);
  const ValueMap map = own.recipe.map.then(to_common);
  const bool has_fills = fills && own.may_have_fills;
  SampleRecipe recipe = own.recipe;
  recipe.map = has_fills ? ValueMap{} : map;
  SourcePtr source = file_source(raster.file, recipe);
  if (has_fills) {
    const double unit = std::abs(map.scale);
    source = without_fills(source, {fills->gap / unit, fills->cliff / unit, fills->has_sea}, map);
  }
  return oriented(guarded(source, idle_channels_of(raster.file, verdict_.channels)), raster.orientation);
}

SourcePtr Surface::source(const std::optional<FillScale>& fills) const {
  std::vector<SourcePtr> tiles;
  tiles.reserve(rasters_.size());
  for (const Raster& raster : rasters_) tiles.push_back(source_of(raster, fills));
  return tiles.size() == 1 ? tiles[0] : mosaic_source(layout_.size, *index_, std::move(tiles));
}

SourcePtr Surface::source_by(const std::function<SampleRecipe(const ImageFile&)>& recipe_for) const {
  std::vector<SourcePtr> tiles;
  tiles.reserve(rasters_.size());
  for (const Raster& raster : rasters_) tiles.push_back(raster.source(recipe_for(*raster.file)));
  return tiles.size() == 1 ? tiles[0] : mosaic_source(layout_.size, *index_, std::move(tiles));
}

void Surface::note_tilt(double factor) {
  verdict_.has_tilt = true;
  verdict_.tilt_factor = factor;
  sampler_.consult_all();
}

std::optional<Georeference> Surface::georeference_of(const Rect& area) const {
  if (!layout_.georeference) return std::nullopt;
  for (const size_t tile : tiles_in(area)) {
    if (layout_.areas[tile] == area && rasters_[tile].is_georeferenced()) return rasters_[tile].georeference();
  }
  return layout_.georeference->from(area.x, area.y);
}

bool Surface::may_have_nodata(const Rect& area) const {
  if (meaning_.declares_nodata || rasters_.size() < 2) return meaning_.declares_nodata;
  std::vector<Rect> parts;
  for (const size_t tile : tiles_in(area)) {
    const Rect part = layout_.areas[tile].clipped(area);
    if (part == area) return false;
    parts.push_back(part);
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
