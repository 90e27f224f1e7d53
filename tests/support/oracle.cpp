#include "tests/support/oracle.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace normbake::test {
namespace {

template <class Sample>
double continued(int i, int n, Edge edge, double outside, const Sample& sample) {
  if (i >= 0 && i < n) return sample(i);
  if (edge == Edge::constant) return outside;
  const int end = i < 0 ? 0 : n - 1;
  if (edge == Edge::clamp || n == 1) return sample(end);
  if (edge == Edge::wrap) return sample((i % n + n) % n);
  if (edge == Edge::mirror) return continued(i < 0 ? -1 - i : 2 * n - 1 - i, n, edge, outside, sample);
  return 2 * sample(end) - continued(2 * end - i, n, edge, outside, sample);
}

/// Between the samples before, at and after a pixel. NaN if no two of them can give one.
double difference(double before, double centre, double after, bool forward) {
  if (!forward && !std::isnan(after - before)) return (after - before) / 2;
  return std::isnan(after - centre) ? centre - before : after - centre;
}

/// The mean change of value for a step of (dx, dy), which is along one axis.
template <class Height>
double smoothed_change(const Height& height, int x, int y, int dx, int dy, Operator op, double sigma) {
  const double side = op == Operator::sobel ? 0.5 : op == Operator::scharr ? 0.3 : op == Operator::prewitt ? 1 : 0;
  const int radius = static_cast<int>(4 * sigma);
  double sum = 0;
  double weights = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      for (int across = -1; across <= 1; ++across) {
        const int u = x + i + across * dy;
        const int v = y + j + across * dx;
        const double change =
            difference(height(u - dx, v - dy), height(u, v), height(u + dx, v + dy), op == Operator::forward);
        const double weight =
            (across == 0 ? 1 : side) * (radius == 0 ? 1 : std::exp(-(i * i + j * j) / (2 * sigma * sigma)));
        sum += std::isnan(change) ? 0 : weight * change;
        weights += std::isnan(change) ? 0 : weight;
      }
    }
  }
  return weights > 0 ? sum / weights : 0;
}

}  // namespace

Vector unit(const Vector& v) {
  const double length = std::hypot(v[0], v[1], v[2]);
  return {v[0] / length, v[1] / length, v[2] / length};
}

double degrees_between(const Vector& a, const Vector& b) {
  const Vector p = unit(a);
  const Vector q = unit(b);
  const double chord = std::sqrt(std::pow(p[0] - q[0], 2) + std::pow(p[1] - q[1], 2) + std::pow(p[2] - q[2], 2));
  return std::isnan(chord) ? 360 : 360 / std::numbers::pi * std::asin(std::min(1.0, chord / 2));
}

Field Field::noise(Size size, unsigned seed, double holes) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform;
  return of(size, [&](int, int) { return uniform(random) < holes ? std::nan("") : uniform(random); });
}

double Field::at(int x, int y, Edge edge_x, Edge edge_y, double outside) const {
  return continued(y, size.height, edge_y, outside, [&](int row) {
    return continued(x, size.width, edge_x, outside, [&](int column) -> double { return values[index(column, row)]; });
  });
}

std::vector<Vector> planar_oracle(const Field& heights, const PlanarCase& settings) {
  double total = 0;
  int margin = 0;
  for (const DetailLevel& level : settings.stencil.levels) {
    total += level.weight;
    margin = std::max(margin, static_cast<int>(4 * level.blur) + 2);
  }
  const Rect padded = Rect::of(heights.size).grown(margin, margin);
  std::vector<double> table;
  for (int y = padded.y; y < padded.bottom(); ++y) {
    for (int x = padded.x; x < padded.right(); ++x) table.push_back(heights.at(x, y, settings.edge_x, settings.edge_y));
  }
  const auto height = [&](int x, int y) { return table[static_cast<size_t>(y + margin) * padded.width + x + margin]; };

  std::vector<Vector> normals;
  for (int y = 0; y < heights.size.height; ++y) {
    for (int x = 0; x < heights.size.width; ++x) {
      Vector normal{0, 0, 1};
      for (const DetailLevel& level : settings.stencil.levels) {
        const double gain = std::isnan(height(x, y)) ? 0 : settings.amplitude * level.weight / total;
        normal[0] -= gain * smoothed_change(height, x, y, 1, 0, settings.stencil.op, level.blur) / settings.pixel_width;
        normal[1] +=
            gain * smoothed_change(height, x, y, 0, 1, settings.stencil.op, level.blur) / settings.pixel_height;
      }
      normals.push_back(unit(normal));
    }
  }
  return normals;
}

Vector centroid_oracle(const Field& mask, int x, int y, const CentroidSettings& settings) {
  const auto is_solid = [&](int u, int v) {
    return mask.at(u, v, settings.edge_x, settings.edge_y, settings.solid_outside ? 1 : 0) >= 0.5;
  };
  const bool enclosed = is_solid(x - 1, y) && is_solid(x + 1, y) && is_solid(x, y - 1) && is_solid(x, y + 1);
  if (settings.where == Where::surface && (enclosed || !is_solid(x, y))) return {};
  const int r = settings.radius;
  Vector solid{};  // sums of x and of y, and the count
  Vector empty{};
  for (int dy = -r; dy <= r; ++dy) {
    for (int dx = -r; dx <= r; ++dx) {
      if (settings.window == Window::disc && dx * dx + dy * dy > r * (r + 1)) continue;
      Vector& sums = is_solid(x + dx, y + dy) ? solid : empty;
      sums = {sums[0] + dx, sums[1] - dy, sums[2] + 1};
    }
  }
  const Vector direction{empty[0] / empty[2] - solid[0] / solid[2], empty[1] / empty[2] - solid[1] / solid[2], 0};
  return std::hypot(direction[0], direction[1]) > 0 ? unit(direction) : Vector{};
}

}  // namespace normbake::test
