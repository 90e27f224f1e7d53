#include "pipeline/run/pyramid/finest_level.h"

#include "pipeline/plan/bands.h"
#include "pipeline/run/lanes.h"

namespace normbake {
namespace {

int even_below(int number) { return number & ~1; }

int count_components(const Planes& planes) {
  int count = 0;
  for (const Plane* plane : planes) count += plane->components;
  return count;
}

}  // namespace

/// One target's planes in a strip. The pixels at its sides are repeated, as the borders at a surface's edge want.
/// Most rows have no void, and then share one mask, which spares the cache.
class FinestLevel::StripPlanes {
 public:
  StripPlanes(const Planes& planes, Size size, std::array<int, 2> border)
      : planes_(planes),
        components_(count_components(planes)),
        border_(border),
        rows_(border[0] + size.width + border[1], size.height * components_),
        ones_(border[0] + size.width + border[1], 1),
        coverages_(size.height) {
    std::fill_n(ones_[0], border[0] + size.width + border[1], 1.0F);
  }

  /// Threads may store different rows at once.
  void store(int y, const PlaneRow& row) {
    coverages_[y] = {};
    coverages_[y].add(row.values(kMaskPlane), row.width());
    int index = y * components_;
    for (const Plane* plane : planes_) {
      for (int k = 0; k < plane->components; ++k, ++index) {
        if (is_all_ones(*plane, y)) continue;
        const float* values = row.values(*plane, k);
        float* out = std::fill_n(rows_[index], border_[0], values[0]);
        out = std::copy_n(values, row.width(), out);
        std::fill_n(out, border_[1], values[row.width() - 1]);
      }
    }
  }

  /// `x` may lie in the border before the strip.
  [[nodiscard]] PlaneRow row(int x, int y, int width) const {
    PlaneRow row(width);
    int index = y * components_;
    for (const Plane* plane : planes_) {
      PlaneRow::Components values{};
      for (int k = 0; k < plane->components; ++k, ++index)
        values[k] = (is_all_ones(*plane, y) ? ones_[0] : rows_[index]) + border_[0] + x;
      row.add(*plane, values);
    }
    return row;
  }

  [[nodiscard]] Coverage coverage_of(const Rect& area) const {
    Coverage coverage;
    for (int y = area.y; y < area.bottom(); ++y) {
      if (coverages_[y].has_voids) {
        coverage.add(row(area.x, y, area.width).values(kMaskPlane), area.width);
      } else {
        coverage.has_data = true;
      }
    }
    return coverage;
  }

 private:
  [[nodiscard]] bool is_all_ones(const Plane& plane, int y) const {
    return plane == kMaskPlane && !coverages_[y].has_voids;
  }

  const Planes& planes_;
  int components_;
  std::array<int, 2> border_;
  Rows<float> rows_;
  Rows<float> ones_;
  std::vector<Coverage> coverages_;  ///< by row
};

FinestLevel::FinestLevel(const Pyramid& pyramid, uint32_t part, std::span<const TileWriter> writers)
    : pyramid_(pyramid), tree_(pyramid.tree()), own_tiles_(pyramid.top_of(part).beneath(0)), writers_(writers) {
  const Scene& scene = pyramid.scene();
  for (size_t target = 0; target < writers.size(); ++target) {
    const JobOutput& output = *pyramid.targets()[target].output;
    auto pass = std::ranges::find_if(passes_, [&](const Pass& known) { return known.reading.suits(output); });
    if (pass == passes_.end()) pass = passes_.insert(pass, {.reading = Reading(scene, scene.north_up())});
    pass->reading.add(output, writers[target].carried());
    pass->targets.push_back(target);
  }
  const std::vector<TreeTile> tiles = pyramid.tiles_of(part, 0);
  for (const TileTree::Patch& patch : pyramid.patches_of(part)) add_strips(patch, tiles);
  for (const Strip& strip : strips_) {
    bounds_ = around(bounds_, strip.area);
    for (const Pass& pass : passes_)
      band_rows_ = std::max(band_rows_, pass.reading.band_rows(strip.area.moved(strip.shift_x, strip.shift_y)));
  }
}

Rect FinestLevel::area_of(const TreeTile& tile) const {
  const Size size = tree_.size_of(tile);
  return {(tile.x - own_tiles_.x) * tree_.side, (tile.y - own_tiles_.y) * tree_.side, size.width, size.height};
}

void FinestLevel::add_strips(const TileTree::Patch& patch, std::span<const TreeTile> tiles) {
  const int side = tree_.side;
  const Rect whole{static_cast<int>(patch.x), static_cast<int>(patch.y), patch.area.width, patch.area.height};
  const Rect in_view = pyramid_.scene().north_up().area_of(patch.area);
  const int first = std::max(whole.y, 0) / side;
  const int last = std::min((whole.bottom() - 1) / side, own_tiles_.height - 1);
  for (int row = first; row <= last; ++row) {
    Strip strip{.shift_x = in_view.x - whole.x,
                .shift_y = in_view.y - whole.y,
                .first_own_row = row == first ? whole.y : even_below(row * side),
                .end_of_own_rows = row == last ? whole.bottom() : even_below((row + 1) * side)};
    for (const TreeTile& tile : tiles) {
      if (tile.y != own_tiles_.y + row || area_of(tile).clipped(whole).empty()) continue;
      strip.tiles.push_back(tile);
      strip.area = around(strip.area, area_of(tile));
    }
    // Only in a quadtree do pixels outside the tiles count, for the borders.
    if (!pyramid_.is_web()) {
      const int top = std::min(strip.first_own_row, even_below(row * side - tree_.border[0]));
      const int bottom = std::max(strip.end_of_own_rows, (row + 1) * side + tree_.border[1]);
      strip.area = Rect{whole.x, top, whole.width, bottom - top}.clipped(whole);
    }
    if (!strip.area.empty()) strips_.push_back(std::move(strip));
  }
}

Size FinestLevel::largest_strip() const {
  Size size;
  for (const Strip& strip : strips_)
    size = {std::max(size.width, strip.area.width), std::max(size.height, strip.area.height)};
  return size;
}

MemoryNeeds FinestLevel::needs() const {
  MemoryNeeds needs;
  const Size size = largest_strip();
  for (const TileWriter& writer : writers_) {
    const int width = tree_.border[0] + size.width + tree_.border[1];
    needs.fixed += Rows<float>::bytes(width, size.height * count_components(writer.carried()));
  }
  uint64_t cache = 0;
  uint64_t roughness = 0;
  for (const Strip& strip : strips_) {
    const Rect area = strip.area.moved(strip.shift_x, strip.shift_y);
    for (const Pass& pass : passes_) {
      const MemoryNeeds own = needs_of_reading(*pass.reading.view().source, pass.reading.baker(), area, band_rows_);
      needs.each_slot = std::max(needs.each_slot, own.each_slot + own.fixed);
      cache = std::max(cache, own.cache(divide_up(area.height, band_rows_)));
      roughness = std::max(roughness, pass.reading.reserve_roughness(area));
    }
  }
  needs.fixed += roughness;
  needs.cache = [cache](int /*slots*/) { return cache; };
  return needs;
}

void FinestLevel::bake(const Strip& strip, const Rect& band, const Pass& pass, std::span<StripPlanes> planes,
                       std::span<const SumImage> halves, Cancel cancel) const {
  std::vector<MapMaker> maps;
  std::vector<SumRows> sums;
  for (const size_t target : pass.targets) {
    maps.emplace_back(writers_[target].layout().maps, band.width);
    sums.emplace_back(writers_[target].carried(), band.width, 1);
  }
  pass.reading.produce(band.moved(strip.shift_x, strip.shift_y), [&](int view_y, const PlaneRow& given) {
    cancel.check();
    const int y = view_y - strip.shift_y;
    const bool is_halved = !halves.empty() && y >= strip.first_own_row && y < strip.end_of_own_rows;
    for (size_t i = 0; i < pass.targets.size(); ++i) {
      const size_t target = pass.targets[i];
      PlaneRow row = given;
      maps[i].provide(writers_[target].carried(), row);
      planes[target].store(y - strip.area.y, row);
      if (!is_halved) continue;
      sums[i].store(0, row);
      halves[target].add_finer_row(sums[i], 0, band.x, y);
    }
  });
}

void FinestLevel::write(const Strip& strip, const TreeTile& tile, size_t target, const StripPlanes& planes,
                        const PartContext& context) const {
  const Size size = tree_.size_with_borders(tile);
  const int left = area_of(tile).x - tree_.border[0] - strip.area.x;
  const int top = area_of(tile).y - tree_.border[0] - strip.area.y;
  const auto row_at = [&](int y) {
    return planes.row(left, std::clamp(top + y, 0, strip.area.height - 1), size.width);
  };
  const Coverage coverage = pyramid_.is_web() ? planes.coverage_of({left, top, size.width, size.height}) : Coverage();
  writers_[target].write(tile, coverage, row_at, context);
}

void FinestLevel::run(int slots, std::span<const SumImage> halves, const PartContext& context) const {
  std::vector<StripPlanes> planes;
  for (const TileWriter& writer : writers_) planes.emplace_back(writer.carried(), largest_strip(), tree_.border);
  for (const Strip& strip : strips_) {
    // A border makes the last band a little higher, rather than a band of its own.
    const int bands = std::max(1, (strip.area.height + band_rows_ / 2) / band_rows_);
    in_lanes(bands, slots, [&](int /*lane*/, size_t index) {
      const int top = strip.area.y + static_cast<int>(index) * band_rows_;
      const int rows = static_cast<int>(index) + 1 == bands ? strip.area.bottom() - top : band_rows_;
      for (const Pass& pass : passes_)
        bake(strip, {strip.area.x, top, strip.area.width, rows}, pass, planes, halves, context.cancel);
    });
    in_lanes(strip.tiles.size() * planes.size(), slots, [&](int /*lane*/, size_t index) {
      const size_t target = index % planes.size();
      write(strip, strip.tiles[index / planes.size()], target, planes[target], context);
    });
    context.on_progress(1.0 / static_cast<double>(strips_.size()));
  }
}

}  // namespace normbake
