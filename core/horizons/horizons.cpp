#include "core/horizons/horizons.h"

#include <cmath>
#include <numbers>

#include "core/padded_rows.h"
#include "core/rows.h"
#include "normbake/error.h"

namespace normbake {

struct Horizons::Plan {
  Size size;
  PlanarSettings planar;
  int radius;
};

Horizons::Horizons(Size surface, const PlanarSettings& planar, int radius)
    : plan_(std::make_shared<Plan>(Plan{surface, planar, radius})) {
  if (radius < 1 || radius > kMaxHorizonRadius) throw Error("the radius of occlusion must lie in 1..1024");
}

Footprint Horizons::footprint() const {
  const PlanarSettings& planar = plan_->planar;
  const AxisEdges across{.first = planar.edge_x, .samples_on_ends = planar.last_column_repeats_first};
  const int reach = plan_->radius + 1;
  return {.columns = reach, .rows = reach, .edges = {.x = across, .y = {.first = planar.edge_y}}};
}

size_t Horizons::scratch_bytes(const Rect& area) const {
  const int reach = footprint().rows;
  return Rows<double>::bytes(area.width + 2 * reach, 2 * reach + 1) + Rows<float>::bytes(area.width, 4);
}

struct HorizonRows::State {
  Horizons horizons;
  Rect area;
  int reach;
  PaddedRows padded;
  Rows<double> heights{area.width + 2 * reach, 2 * reach + 1};
  Rows<float> out{area.width, 4};
  int row = area.y;
  int unread = area.y - reach;

  [[nodiscard]] double height(double x, double y) const {
    const int left = static_cast<int>(std::floor(x));
    const int top = static_cast<int>(std::floor(y));
    const auto along = [&](const double* line) {
      return std::lerp(line[left + reach], line[left + reach + 1], x - left);
    };
    return std::lerp(along(heights.ring(top)), along(heights.ring(top + 1)), y - top);
  }
};

HorizonRows::HorizonRows(const Horizons& horizons, RowReader& surface, const Rect& area, bool /*wants_bent*/) {
  const Footprint footprint = horizons.footprint();
  const int reach = footprint.rows;
  state_.reset(
      new State{horizons, area, reach,
                PaddedRows(surface, horizons.plan_->size, footprint.edges, area.x - reach, area.width + 2 * reach)});
}

HorizonRows::~HorizonRows() = default;

HorizonRow HorizonRows::next(const NormalRow& normals) {
  constexpr int kDirections = 16;
  State& s = *state_;
  const Horizons::Plan& plan = *s.horizons.plan_;
  const int y = s.row++;
  for (; s.unread <= y + s.reach; ++s.unread) s.padded.read(s.unread, s.heights.ring(s.unread));
  for (int i = 0; i < s.area.width; ++i) {
    const GroundScale g = plan.planar.ground.at(s.area.x + i, y);
    const double det = g.east_from_right * g.north_from_up - g.east_from_up * g.north_from_right;
    double hidden = 0;
    std::array<double, 3> bent{2 * normals.x[i], 2 * normals.y[i], 2 * normals.z[i]};
    for (int k = 0; k < kDirections; ++k) {
      const double east = std::cos(2 * std::numbers::pi * k / kDirections);
      const double north = std::sin(2 * std::numbers::pi * k / kDirections);
      const double right = g.east_from_right * east + g.north_from_right * north;
      const double up = g.east_from_up * east + g.north_from_up * north;
      const double pixels = det == 0 ? 1 : std::hypot(right, up);
      const double along = normals.x[i] * east + normals.y[i] * north;
      const double z = normals.z[i];
      double slope = -along / z;
      for (double r = 1; r <= plan.radius; r *= 1.3) {
        const double rise = s.height(i + right / pixels * r, y - up / pixels * r) - s.heights.ring(y)[i + s.reach];
        slope = std::fmax(slope, plan.planar.amplitude * rise * pixels / r);
      }
      for (const auto& [e, sign] : {std::pair{std::atan(slope), 1}, std::pair{std::atan(-along / z), -1}}) {
        const double sin = std::sin(e);
        const double cos = std::cos(e);
        hidden += sign * (along * (e + sin * cos) + z * sin * sin) / kDirections;
        const double level = sign * 2 * (along * (3 * sin - sin * sin * sin) - z * cos * cos * cos) / kDirections;
        bent[0] -= level * east;
        bent[1] -= level * north;
        bent[2] -= sign * 2 * (z * sin * sin * sin - along * cos * cos * cos) / kDirections;
      }
    }
    s.out[0][i] = static_cast<float>(std::clamp(1 - hidden, 0.0, 1.0));
    for (int c = 0; c < 3; ++c) s.out[c + 1][i] = static_cast<float>(bent[c] / std::hypot(bent[0], bent[1], bent[2]));
  }
  return {.occlusion = s.out[0], .bent = {s.out[1], s.out[2], s.out[3]}};
}

}  // namespace normbake
