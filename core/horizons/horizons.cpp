#include "core/horizons/horizons.h"

#include <algorithm>
#include <cmath>

#include "core/horizons/sky_rows.h"
#include "normbake/error.h"

namespace normbake {
namespace {

using SkyRow = std::array<float*, 4>;

/// Where a wrapped axis is no multiple of the grids' period, they would meet out of step, with a faint seam. So its
/// last pixels fade into a second search, whose grids continue those of the first pixels.
struct Fade {
  int begin;   ///< past the surface if there is no need
  int period;  ///< of the axis; the second search's anchor

  [[nodiscard]] static Fade of(int count, const AxisEdges& edges, int grid_period) {
    const int period = edges.samples_on_ends ? count - 1 : count;
    if (edges.first != Edge::wrap || period % grid_period == 0) return {.begin = count, .period = period};
    return {.begin = std::max(1, period - std::max(kShortest, grid_period)), .period = period};
  }

  /// The second search's share, from `begin` on.
  [[nodiscard]] float at(int position) const {
    return static_cast<float>(position - begin + 1) / static_cast<float>(period - begin + 1);
  }

  static constexpr int kShortest = 16;
};

Fade fade_across(const SkyPlan& plan) {
  return Fade::of(plan.heights.size.width, plan.heights.edges.x, plan.pattern.period());
}

Fade fade_down(const SkyPlan& plan) {
  return Fade::of(plan.heights.size.height, plan.heights.edges.y, plan.pattern.period());
}

struct Part {
  Rect area;
  Offset anchor;
};

/// In the order of `HorizonRows::parts_`.
std::array<Part, 4> parts_of(const SkyPlan& plan, const Rect& area) {
  const Fade across = fade_across(plan);
  const Fade down = fade_down(plan);
  const Size size = plan.heights.size;
  const auto from = [&](int x, int y) { return area.clipped({x, y, size.width - x, size.height - y}); };
  return {Part{area, {0, 0}}, Part{from(across.begin, 0), {across.period, 0}},
          Part{from(0, down.begin), {0, down.period}},
          Part{from(across.begin, down.begin), {across.period, down.period}}};
}

/// Moves pixel `i` of `row` by `share` of the way to pixel `j` of `other`.
void blend(const SkyRow& row, int i, const SkyRow& other, int j, float share) {
  const auto mixed = [&](int plane) { return std::lerp(row[plane][i], other[plane][j], share); };
  row[0][i] = mixed(0);
  if (row[1] == nullptr) return;
  const std::array bent{mixed(1), mixed(2), mixed(3)};
  const float length = std::sqrt(bent[0] * bent[0] + bent[1] * bent[1] + bent[2] * bent[2]);
  for (int axis = 0; axis < 3; ++axis) row[axis + 1][i] = bent[axis] / length;
}

/// The next row of `whole`, fading into that of `last_columns` if there is one.
SkyRow next_across(SkyRows& whole, SkyRows* last_columns, const Fade& fade, const NormalRow& normals) {
  const SkyRow row = whole.next(normals);
  if (last_columns == nullptr) return row;
  const Rect& area = last_columns->area();
  const int skipped = area.x - whole.area().x;
  const SkyRow other = last_columns->next({.width = area.width,
                                           .x = normals.x + skipped,
                                           .y = normals.y + skipped,
                                           .z = normals.z + skipped,
                                           .mask = normals.mask + skipped});
  for (int i = 0; i < area.width; ++i) blend(row, skipped + i, other, i, fade.at(area.x + i));
  return row;
}

std::vector<DetailLevel> shares_of(const Stencil& stencil) {
  double total = 0;
  for (const DetailLevel& level : stencil.levels) total += level.weight;
  std::vector<DetailLevel> shares;
  for (const DetailLevel& level : stencil.levels) {
    if (level.weight > 0) shares.push_back({.blur = level.blur, .weight = level.weight / total});
  }
  return shares;
}

/// Brings heights to about the unit of a pixel, where floats have ample range. A power of two rounds nothing.
double gain_for(Size size, const PlanarSettings& planar) {
  const GroundScale ground = planar.ground.at(size.width / 2, size.height / 2);
  int exponent = 0;
  std::frexp(planar.amplitude * std::hypot(ground.east_from_up, ground.north_from_up), &exponent);
  return std::copysign(std::ldexp(1.0, exponent), planar.amplitude);
}

}  // namespace

Horizons::Horizons(Size surface, const PlanarSettings& planar, int radius) {
  if (radius < 1 || radius > kMaxHorizonRadius) throw Error("the radius of occlusion must lie in 1..1024");
  // The kernel also refuses a stencil that it cannot bake.
  const Edges edges = planar_kernel(surface, planar)->footprint(Rect::of(surface)).edges;
  const double gain = gain_for(surface, planar);
  plan_ = std::make_shared<SkyPlan>(
      SkyPlan{.pattern = SearchPattern(radius),
              .heights = {.size = surface, .edges = edges, .levels = shares_of(planar.stencil)},
              .ground = planar.ground,
              .gain = gain,
              .height_unit = planar.amplitude / gain});
}

Footprint Horizons::footprint() const {
  const int reach = plan_->pattern.reach() + plan_->heights.reach();
  return {.columns = reach, .rows = reach, .corners = true, .edges = plan_->heights.edges};
}

size_t Horizons::scratch_bytes(const Rect& area) const {
  // The caller may ask for one band and mean any, so the area is taken to lie where it needs most.
  const Size size = plan_->heights.size;
  size_t bytes = 0;
  for (const Part& part : parts_of(*plan_, area.moved(size.width - area.right(), size.height - area.bottom()))) {
    if (!part.area.empty()) bytes += SkyRows::scratch_bytes(*plan_, part.area.size());
  }
  return bytes;
}

int Horizons::grid_period() const { return plan_->pattern.period(); }

HorizonRows::HorizonRows(const Horizons& horizons, RowReader& surface, const Rect& area, bool wants_bent)
    : plan_(horizons.plan_), next_row_(area.y) {
  const std::array<Part, 4> parts = parts_of(*plan_, area);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    if (!part.area.empty()) parts_[i] = std::make_unique<SkyRows>(*plan_, surface, part.area, part.anchor, wants_bent);
  }
}

HorizonRows::~HorizonRows() = default;

HorizonRow HorizonRows::next(const NormalRow& normals) {
  const int y = next_row_++;
  const Fade across = fade_across(*plan_);
  const Fade down = fade_down(*plan_);
  const SkyRow row = next_across(*parts_[0], parts_[1].get(), across, normals);
  if (y >= down.begin) {
    const SkyRow other = next_across(*parts_[2], parts_[3].get(), across, normals);
    for (int i = 0; i < normals.width; ++i) blend(row, i, other, i, down.at(y));
  }
  return {.occlusion = row[0], .bent = {row[1], row[2], row[3]}};
}

}  // namespace normbake
