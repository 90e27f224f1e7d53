#include "pipeline/inspect/check.h"

#include <atomic>
#include <cmath>
#include <map>
#include <numeric>

namespace normbake {
namespace {

using Vector = std::array<double, 3>;

Vector vector_at(const VectorRow& row, size_t i) { return {row.xyz[0][i], row.xyz[1][i], row.xyz[2][i]}; }

double step(double a, double b) { return std::isfinite(a - b) ? std::abs(a - b) : 0; }

double distance(const Vector& a, const Vector& b) { return step(a[0], b[0]) + step(a[1], b[1]) + step(a[2], b[2]); }

double distance(const VectorRow& a, const VectorRow& b) {
  double sum = 0;
  for (size_t i = 0; i < a.mask.size(); ++i) sum += distance(vector_at(a, i), vector_at(b, i));
  return sum;
}

/// Sums over a band. They are added up in order, so that threads do not change the result.
struct Sums {
  enum Index : uint8_t { pixels, length, unit, x, y, away, grey, ab, aa, bb, ab_squared, count };

  std::array<double, count> of{};
  std::map<Vector, int64_t> near_flat;
  double sharpest_row_step = 0;
};

void add_lengths(const VectorRow& row, Sums& sums) {
  constexpr size_t kMostFlatValues = 4096;
  for (size_t i = 0; i < row.mask.size(); ++i) {
    if (!(row.mask[i] > 0)) continue;
    const auto [x, y, z] = vector_at(row, i);
    const double length = std::sqrt(x * x + y * y + z * z);
    sums.of[Sums::pixels] += 1;
    if (std::isnan(length)) continue;
    sums.of[Sums::length] += length;
    sums.of[Sums::unit] += std::abs(length - 1) < 0.1 ? 1 : 0;
    sums.of[Sums::x] += x;
    sums.of[Sums::y] += y;
    sums.of[Sums::away] += z < -0.01 ? 1 : 0;
    sums.of[Sums::grey] += x == y && y == z ? 1 : 0;
    const bool near_flat = std::abs(x) < 0.012 && std::abs(y) < 0.012 && z > 0;
    if (near_flat && (sums.near_flat.size() < kMostFlatValues || sums.near_flat.contains({x, y, z})))
      ++sums.near_flat[{x, y, z}];
  }
}

/// A slope field has no curl: how its X part changes upwards (a) equals how its Y part changes to the right (b).
/// With Y flipped the two are opposite.
void add_curl(const VectorRow& above, const VectorRow& below, Sums& sums) {
  const auto usable = [](const VectorRow& row, size_t i) { return row.mask[i] > 0 && row.xyz[2][i] > 0.2; };
  const auto slope = [](const VectorRow& row, size_t axis, size_t i) { return row.xyz[axis][i] / row.xyz[2][i]; };
  for (size_t i = 0; i + 1 < above.mask.size(); ++i) {
    if (!usable(above, i) || !usable(above, i + 1) || !usable(below, i) || !usable(below, i + 1)) continue;
    // Paired so that a map with relief along one axis gives exactly 0.
    double a = (slope(above, 0, i) - slope(below, 0, i)) + (slope(above, 0, i + 1) - slope(below, 0, i + 1));
    double b = (slope(above, 1, i + 1) - slope(above, 1, i)) + (slope(below, 1, i + 1) - slope(below, 1, i));
    if (!std::isfinite(a + b)) continue;
    // Lossy formats spoil the sharpest edges, so those must not outvote the rest.
    const double weight = 1 / std::sqrt(1 + 16 * (a * a + b * b));
    a *= weight;
    b *= weight;
    sums.of[Sums::ab] += a * b;
    sums.of[Sums::aa] += a * a;
    sums.of[Sums::bb] += b * b;
    sums.of[Sums::ab_squared] += a * b * a * b;
  }
}

/// The steps across a seam, and between the two pairs of lines next to it.
struct Seam {
  struct Steps {
    double across = 0;
    double beside = 0;

    Steps operator+(const Steps& other) const { return {across + other.across, beside + other.beside}; }

    /// `length`: of the seam, in pixels.
    [[nodiscard]] bool are_alike(int length) const {
      constexpr double kOneCode = 2.0 / 255;
      return across <= kAlike * beside + kOneCode * length / 4;
    }
  };
  static constexpr double kAlike = 1.5;

  std::array<Steps, 3> of_axis;
  double sharpest_inside = 0;  ///< the largest step between two lines of the image that run like the seam

  void add(const Vector& second_last, const Vector& last, const Vector& first, const Vector& second) {
    for (size_t k = 0; k < of_axis.size(); ++k) {
      of_axis[k].across += step(last[k], first[k]);
      of_axis[k].beside += (step(second_last[k], last[k]) + step(first[k], second[k])) / 2;
    }
  }

  /// A crease may lie right on the border. Like any crease it keeps the slope along itself, and it has its like inside.
  [[nodiscard]] bool is_hidden(size_t along_axis, int length) const {
    const Steps all = of_axis[0] + of_axis[1] + of_axis[2];
    return all.are_alike(length) || (of_axis[along_axis].are_alike(length) && all.across <= kAlike * sharpest_inside);
  }
};

void judge_convention(const Sums& sums, Findings& findings) {
  const auto& of = sums.of;
  if (of[Sums::aa] == 0 || of[Sums::bb] == 0) return;
  findings.curl_agreement = of[Sums::ab] / std::sqrt(of[Sums::aa] * of[Sums::bb]);
  // The agreement must be strong, and rest on more than a few pixels.
  const bool clear =
      std::abs(findings.curl_agreement) > 0.25 && std::abs(of[Sums::ab]) > 3 * std::sqrt(of[Sums::ab_squared]);
  if (clear && findings.share_facing_away < 0.05)
    findings.convention = of[Sums::ab] > 0 ? Convention::opengl : Convention::directx;
}

void find_flat_value(const NormalMap& map, const Sums& sums, Findings& findings) {
  if (sums.near_flat.empty()) return;
  const auto& [flat, count] =
      *std::ranges::max_element(sums.near_flat, {}, [](const auto& entry) { return entry.second; });
  findings.share_flat = static_cast<double>(count) / sums.of[Sums::pixels];
  const bool is_signed = map.format().vectors.range == Range::signed_unit;
  for (size_t k = 0; k < flat.size(); ++k)
    findings.flat[k] = (is_signed ? flat[k] : (flat[k] + 1) / 2) * map.full_scale();
}

}  // namespace

Findings check_map(const NormalMap& map, const InspectOptions& options) {
  const Size size = map.size();
  VectorFormat undo = map.format().vectors;
  undo.convention = Convention::opengl;  // that is for the pixels to say

  BandPass pass = plan_inspection({&map}, band_rows_for(size.width, 0), options);
  std::vector<Sums> bands(divide_up(size.height, pass.band_rows));
  std::vector<Seam> side_seams(bands.size());
  std::vector<std::atomic<int64_t>> column_steps(size.width);  // in 256ths: integers add up alike in any order
  std::array<VectorRow, 4> end_rows;                           // second last, last, first, second
  const auto ends = [](int count) { return std::array{std::max(0, count - 2), count - 1, 0, std::min(1, count - 1)}; };
  pass.produce = [&](int top, int rows, const PlaneSink&) {
    NormalMap::Reader reader(map, undo, top, rows);
    Sums& sums = bands[top / pass.band_rows];
    const std::array columns = ends(size.width);
    VectorRow above;
    VectorRow row;
    std::vector<double> steps_to_left(size.width);
    if (top > 0) reader.read(top - 1, above);
    for (int y = top; y < top + rows; ++y, std::swap(above, row)) {
      reader.read(y, row);
      add_lengths(row, sums);
      if (y > 0) {
        add_curl(above, row, sums);
        sums.sharpest_row_step = std::max(sums.sharpest_row_step, distance(above, row));
      }
      for (int x = 1; x < size.width; ++x) steps_to_left[x] += distance(vector_at(row, x - 1), vector_at(row, x));
      side_seams[top / pass.band_rows].add(vector_at(row, columns[0]), vector_at(row, columns[1]),
                                           vector_at(row, columns[2]), vector_at(row, columns[3]));
      for (size_t k = 0; k < end_rows.size(); ++k) {
        if (y == ends(size.height)[k]) end_rows[k] = row;
      }
    }
    for (int x = 0; x < size.width; ++x) column_steps[x] += std::llround(256 * std::min(steps_to_left[x], 6.0 * rows));
  };
  run_band_pass(pass, {});

  Sums total;
  std::array<Seam, 2> seams;
  for (size_t band = 0; band < bands.size(); ++band) {
    std::ranges::transform(total.of, bands[band].of, total.of.begin(), std::plus());
    for (const auto& [value, count] : bands[band].near_flat) total.near_flat[value] += count;
    std::ranges::transform(seams[0].of_axis, side_seams[band].of_axis, seams[0].of_axis.begin(), std::plus());
    seams[1].sharpest_inside = std::max(seams[1].sharpest_inside, bands[band].sharpest_row_step);
  }
  seams[0].sharpest_inside = static_cast<double>(std::ranges::max_element(column_steps)->load()) / 256;
  for (int x = 0; x < size.width; ++x) {
    seams[1].add(vector_at(end_rows[0], x), vector_at(end_rows[1], x), vector_at(end_rows[2], x),
                 vector_at(end_rows[3], x));
  }

  const double pixels = std::max(1.0, total.of[Sums::pixels]);
  Findings findings{.mean_length = total.of[Sums::length] / pixels,
                    .share_of_unit_length = total.of[Sums::unit] / pixels,
                    .share_facing_away = total.of[Sums::away] / pixels};
  // Filtering and JPEG shorten the vectors of many real maps. Such a map must at least face the viewer on the whole.
  const bool faces_viewer =
      std::hypot(total.of[Sums::x], total.of[Sums::y]) / pixels < 0.25 && findings.share_facing_away < 0.05;
  const bool unit_enough = findings.share_of_unit_length >= (faces_viewer ? 0.5 : 0.95);
  const bool is_grey = total.of[Sums::grey] / pixels >= 0.9;
  const bool wholly_masked = total.of[Sums::pixels] == 0;
  findings.is_normal_map = wholly_masked ? map.is_recorded() : unit_enough && !is_grey;
  find_flat_value(map, total, findings);
  judge_convention(total, findings);
  findings.tiles = {seams[0].is_hidden(1, size.height), seams[1].is_hidden(0, size.width)};
  return findings;
}

}  // namespace normbake
