#include "pipeline/inspect/check.h"

#include <atomic>
#include <bit>
#include <cmath>
#include <map>
#include <unordered_map>

#include "pipeline/inspect/planet_frame.h"

#include "core/measure/judgements.h"

namespace normbake {
namespace {

using Vector = std::array<double, 3>;

Vector vector_at(const VectorRow& row, size_t i) { return {row.xyz[0][i], row.xyz[1][i], row.xyz[2][i]}; }

/// How often each nearly flat vector occurs in a band. Only the first few thousand distinct ones are counted.
class FlatCounts {
 public:
  void add(const VectorRow& row) {
    constexpr double kMostTilt = 0.012;
    const auto& [x, y, z] = row.xyz;
    for (size_t i = 0; i < x.size(); ++i) {
      if (std::abs(x[i]) + std::abs(y[i]) >= 2 * kMostTilt) continue;  // nearly all, by one predictable branch
      const bool is_near_flat = std::abs(x[i]) < kMostTilt && std::abs(y[i]) < kMostTilt && z[i] > 0;
      if (is_near_flat && row.mask[i] > 0) add(vector_at(row, i));
    }
  }

  void add_to(std::map<Vector, int64_t>& totals) const {
    for (const auto& [vector, count] : counts_) totals[vector] += count;
  }

 private:
  struct Hash {
    size_t operator()(const Vector& vector) const {
      constexpr double kUnevenWeight = 1031.7;  // so that few vectors have the same sum
      const double sum = (vector[0] * kUnevenWeight + vector[1]) * kUnevenWeight + vector[2];
      return std::bit_cast<uint64_t>(sum);
    }
  };

  void add(const Vector& vector) {
    constexpr size_t kMostValues = 4096;
    if (const auto known = counts_.find(vector); known != counts_.end()) {
      ++known->second;
    } else if (counts_.size() < kMostValues) {
      counts_.emplace(vector, 1);
    }
  }

  std::unordered_map<Vector, int64_t, Hash> counts_;
};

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

  /// The pixels on a line across the seam, in the order of `lines_at_seam`.
  void add(const std::array<Vector, 4>& pixels) {
    const auto& [second_last, last, first, second] = pixels;
    for (size_t k = 0; k < of_axis.size(); ++k) {
      of_axis[k].across += step_between(last[k], first[k]);
      of_axis[k].beside += (step_between(second_last[k], last[k]) + step_between(first[k], second[k])) / 2;
    }
  }

  /// A crease may lie right on the border. Like any crease it keeps the slope along itself, and it has its like inside.
  [[nodiscard]] bool is_hidden(size_t along_axis, int length) const {
    const Steps all = of_axis[0] + of_axis[1] + of_axis[2];
    const bool is_crease = of_axis[along_axis].are_alike(length) && all.across <= kAlike * sharpest_inside;
    return all.are_alike(length) || is_crease;
  }
};

/// Of `count` rows or columns: the second last, the last, the first and the second.
std::array<int, 4> lines_at_seam(int count) { return {std::max(0, count - 2), count - 1, 0, std::min(1, count - 1)}; }

/// What one band contributes. The bands are added up in order, so that threads do not change the result.
struct Band {
  LengthSums lengths;
  TiltSums tilts;
  CurlSums curl;
  FlatCounts near_flat;
  Seam side_seam;
  double sharpest_row_step = 0;
};

/// What the pixels of a whole map add up to.
struct Totals {
  LengthSums lengths;
  TiltSums tilts;
  CurlSums curl;
  std::map<Vector, int64_t> near_flat;
  Seam side_seam;  ///< between the right border and the left
  Seam end_seam;   ///< between the bottom and the top

  void add(const Band& band) {
    lengths += band.lengths;
    tilts += band.tilts;
    curl += band.curl;
    band.near_flat.add_to(near_flat);
    std::ranges::transform(side_seam.of_axis, band.side_seam.of_axis, side_seam.of_axis.begin(), std::plus());
    end_seam.sharpest_inside = std::max(end_seam.sharpest_inside, band.sharpest_row_step);
  }
};

/// One pass over a map. Any thread may measure a band.
class Measurement {
 public:
  Measurement(const NormalMap& map, int band_rows)
      : map_(map),
        size_(map.size()),
        band_rows_(band_rows),
        bands_(divide_up(size_.height, band_rows)),
        column_steps_(size_.width),
        planet_(PlanetFrame::of(map)) {}

  void measure_band(int top, int rows) {
    VectorFormat undo = map_.format().vectors;
    undo.convention = Convention::opengl;  // that is for the pixels to say
    NormalMap::Reader reader(map_, undo, top, rows);
    Band& band = bands_[top / band_rows_];
    VectorRow above;
    VectorRow row;
    VectorRow scratch;
    SlopeRow slopes_above;
    SlopeRow slopes;
    std::vector<double> steps_to_left(size_.width);
    if (top > 0) {
      reader.read(top - 1, above);
      find_slopes(above, slopes_above);
    }
    for (int y = top; y < top + rows; ++y) {
      reader.read(y, row);
      find_slopes(row, slopes);
      band.lengths += sum_lengths(row);
      band.tilts += sum_tilts(planet_ ? in_local_frame(row, y, scratch) : row);
      band.near_flat.add(row);
      add_steps_to_left(row, steps_to_left);
      note_seams(row, y, band);
      if (y > 0) {
        band.curl += sum_curl(slopes_above, slopes);
        band.sharpest_row_step = std::max(band.sharpest_row_step, sum_steps(above, row));
      }
      std::swap(above, row);
      std::swap(slopes_above, slopes);
    }
    constexpr double kLargestStep = 6;  // from -1 to 1 in all three components
    for (int x = 0; x < size_.width; ++x) {
      const double steps = std::min(steps_to_left[x], kLargestStep * rows);
      column_steps_[x] += std::llround(kUnitsInStep * steps);
    }
  }

  [[nodiscard]] Totals totals() const {
    Totals totals;
    for (const Band& band : bands_) totals.add(band);
    const int64_t sharpest_column = *std::ranges::max_element(column_steps_);
    totals.side_seam.sharpest_inside = static_cast<double>(sharpest_column) / kUnitsInStep;
    const auto& [second_last, last, first, second] = end_rows_;
    for (int x = 0; x < size_.width; ++x) {
      totals.end_seam.add({vector_at(second_last, x), vector_at(last, x), vector_at(first, x), vector_at(second, x)});
    }
    return totals;
  }

 private:
  static constexpr double kUnitsInStep = 256;

  /// Of a planet in object space. `row` still has the file's convention.
  const VectorRow& in_local_frame(const VectorRow& row, int y, VectorRow& local) const {
    local = row;
    if (map_.format().vectors.plain_convention() == Convention::directx) map_values({.scale = -1}, local.xyz[1]);
    if (planet_) planet_->to_local(y, local);
    return local;
  }

  void note_seams(const VectorRow& row, int y, Band& band) {
    const auto [second_last, last, first, second] = lines_at_seam(size_.width);
    band.side_seam.add(
        {vector_at(row, second_last), vector_at(row, last), vector_at(row, first), vector_at(row, second)});
    for (size_t k = 0; k < end_rows_.size(); ++k) {
      if (y == lines_at_seam(size_.height)[k]) end_rows_[k] = row;
    }
  }

  const NormalMap& map_;
  Size size_;
  int band_rows_;
  std::vector<Band> bands_;
  std::vector<std::atomic<int64_t>> column_steps_;  ///< integers, which add up alike in any order
  std::array<VectorRow, 4> end_rows_;               ///< see `lines_at_seam`
  std::optional<PlanetFrame> planet_;
};

void judge_lengths(const NormalMap& map, const LengthSums& sums, Findings& findings) {
  if (sums.pixels == 0) {  // wholly masked
    findings.is_normal_map = map.is_recorded();
    return;
  }
  findings.mean_length = sums.length / sums.pixels;
  findings.share_of_unit_length = sums.of_unit_length / sums.pixels;
  findings.share_facing_away = sums.facing_away / sums.pixels;
  findings.is_normal_map = is_normal_map(sums);
}

void find_flat_value(const NormalMap& map, const Totals& totals, Findings& findings) {
  if (totals.near_flat.empty()) return;
  const auto count_of = [](const auto& entry) { return entry.second; };
  const auto& [flat, count] = *std::ranges::max_element(totals.near_flat, {}, count_of);
  findings.share_flat = static_cast<double>(count) / totals.lengths.pixels;
  const bool is_signed = map.format().vectors.range == Range::signed_unit;
  for (size_t k = 0; k < flat.size(); ++k) {
    const double stored = is_signed ? flat[k] : (flat[k] + 1) / 2;
    findings.flat[k] = stored * map.full_scale();
  }
}

}  // namespace

Findings check_map(const NormalMap& map, const InspectOptions& options) {
  const Size size = map.size();
  BandPass pass = plan_inspection({map.reading()}, band_rows_for(size.width, 0), options);
  Measurement measurement(map, pass.band_rows);
  pass.produce = [&](int top, int rows, const PlaneSink&) { measurement.measure_band(top, rows); };
  run_band_pass(pass, {});
  const Totals totals = measurement.totals();

  const VectorFormat& vectors = map.format().vectors;
  Findings findings{.size = size,
                    .encoding = kEncodingNames.of(vectors.encoding) + ", " + kRangeNames.of(vectors.range),
                    .holds = map.format().content.to_text()};
  if (map.format().knows_convention) findings.recorded_convention = vectors.convention;
  judge_lengths(map, totals.lengths, findings);
  find_flat_value(map, totals, findings);
  findings.curl_agreement = agreement_of(totals.curl);
  findings.convention = convention_of(totals.curl, totals.lengths);
  if (totals.tilts.mask > 0) findings.mean_tilt = totals.tilts.degrees / totals.tilts.mask;
  constexpr size_t kX = 0;
  constexpr size_t kY = 1;
  findings.tiles = {totals.side_seam.is_hidden(kY, size.height), totals.end_seam.is_hidden(kX, size.width)};
  return findings;
}

}  // namespace normbake
