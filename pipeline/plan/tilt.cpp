#include "pipeline/plan/tilt.h"

#include <fmt/core.h>
#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include <cmath>

#include "core/measure/tilt.h"

namespace normbake {
namespace {

/// A surface up to this size is its own sample.
constexpr int64_t kSamplePixels = 1 << 24;

/// Areas in rows, from top to bottom, so that a file which decodes only forwards is read once.
using Sample = std::vector<std::vector<Rect>>;

/// A fixed number from 0 up to `limit` that shows no pattern from one seed to the next.
int scattered(uint64_t seed, int limit) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // times 2^64
  seed = (seed + 1) * kGoldenRatio;
  seed = (seed ^ (seed >> 32U)) * kGoldenRatio;
  return static_cast<int>((seed >> 32U) % static_cast<uint64_t>(limit));
}

Sample whole_surface(Size size, int halo) {
  const Size piece{std::max(1024, 4 * halo), std::max(256, 2 * halo)};
  Sample sample;
  for (int y = 0; y < size.height; y += piece.height) {
    std::vector<Rect>& row = sample.emplace_back();
    for (int x = 0; x < size.width; x += piece.width)
      row.push_back(Rect{x, y, piece.width, piece.height}.clipped(Rect::of(size)));
  }
  return sample;
}

/// One patch somewhere in each cell of a grid. None needs what lies beyond a border, which may be the far end.
Sample spread_patches(Size size, int halo) {
  constexpr int64_t kFewestPatches = 256;
  const int side = std::max(64, halo);
  const auto patches = static_cast<double>(std::max(kFewestPatches, kSamplePixels / Size{side, side}.pixels()));
  const Rect inner = Rect::of(size).grown(-std::min(halo, size.width / 4), -std::min(halo, size.height / 4));
  const double cell_side = std::max<double>(side, std::sqrt(static_cast<double>(inner.size().pixels()) / patches));
  const Size cells{std::max(1, static_cast<int>(inner.width / cell_side)),
                   std::max(1, static_cast<int>(inner.height / cell_side))};
  const Size cell{inner.width / cells.width, inner.height / cells.height};
  const Size patch{std::min(side, cell.width), std::min(side, cell.height)};

  Sample sample(cells.height);
  for (int row = 0; row < cells.height; ++row) {
    for (int column = 0; column < cells.width; ++column) {
      const uint64_t seed = 2 * (int64_t{row} * cells.width + column);
      sample[row].push_back({inner.x + column * cell.width + scattered(seed, cell.width - patch.width + 1),
                             inner.y + row * cell.height + scattered(seed + 1, cell.height - patch.height + 1),
                             patch.width, patch.height});
    }
  }
  return sample;
}

SlopeCounts count_slopes(const SceneView& view, BlockCache& cache, const SurveyOptions& options) {
  const Kernel& kernel = *view.setup.kernel;
  const Size size = view.window.size();
  const int halo = kernel.footprint(view.area_of({0, 0, size.width, 1})).rows;
  const bool is_small = size.pixels() <= kSamplePixels;
  const Sample sample = is_small ? whole_surface(size, halo) : spread_patches(size, halo);
  const int step = size.pixels() > kSamplePixels / 16 ? 5 : 1;

  // What a small surface decodes stays for the bake.
  constexpr uint64_t kMostCachedBytes = 128 << 20;
  const int cached_rows = is_small ? size.height : divide_up(size.height, static_cast<int>(sample.size())) + 2 * halo;
  cache.reserve(std::min(
      {view.source->block_bytes(view.area_of({0, 0, size.width, cached_rows})), options.memory / 4, kMostCachedBytes}));

  tbb::combinable<SlopeCounts> counts;
  for (const std::vector<Rect>& row : sample) {
    tbb::parallel_for(size_t{0}, row.size(), [&](size_t i) {
      options.cancel.check();
      SlopeCounts& own = counts.local();
      kernel.bake(*view.reader(cache), view.area_of(row[i]),
                  [&](int y, const NormalRow& normals) { own.add(normals, scattered(y, step), step); });
    });
  }
  SlopeCounts all;
  counts.combine_each([&](const SlopeCounts& some) { all += some; });
  return all;
}

}  // namespace

std::optional<double> factor_for_tilt(double degrees, const SceneView& view, BlockCache& cache,
                                      const SurveyOptions& options) {
  if (degrees == 0) return 0;
  const SlopeCounts counts = count_slopes(view, cache, options);
  if (counts.share_tilted() == 0) return std::nullopt;
  if (const std::optional<double> factor = counts.factor_for(degrees)) return factor;
  throw Error(
      fmt::format("{:.3g}% of it is level, so its mean tilt cannot reach {:g} degrees; give a 'tilt' well below {:.2g}",
                  100 * (1 - counts.share_tilted()), degrees, 90 * counts.share_tilted()));
}

}  // namespace normbake
