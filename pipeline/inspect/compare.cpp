#include "pipeline/inspect/compare.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <mutex>
#include <numbers>

#include "pipeline/inspect/picture.h"

namespace normbake {
namespace {

/// Counts angles by the top bits of their float form, so that every bin is narrow for its size.
class AngleHistogram {
 public:
  void add(float angle) { ++bins_[std::bit_cast<uint32_t>(angle) >> kDroppedBits]; }

  void add(const AngleHistogram& other) {
    for (size_t i = 0; i < bins_.size(); ++i) bins_[i] += other.bins_[i];
  }

  /// The least angle that `count` pixels do not exceed, rounded down to its bin.
  [[nodiscard]] float angle_of_rank(int64_t count) const {
    uint32_t bin = 0;
    for (; bin + 1 < bins_.size(); ++bin) {
      count -= bins_[bin];
      if (count <= 0) break;
    }
    return std::bit_cast<float>(bin << kDroppedBits);
  }

 private:
  static constexpr uint32_t kDroppedBits = 15;
  std::vector<int64_t> bins_ = std::vector<int64_t>((std::bit_cast<uint32_t>(180.0F) >> kDroppedBits) + 1);
};

float angle_between(const VectorRow& a, const VectorRow& b, size_t i) {
  const auto& [ax, ay, az] = a.xyz;
  const auto& [bx, by, bz] = b.xyz;
  const double cx = ay[i] * bz[i] - az[i] * by[i];
  const double cy = az[i] * bx[i] - ax[i] * bz[i];
  const double cz = ax[i] * by[i] - ay[i] * bx[i];
  const double sine = std::sqrt(cx * cx + cy * cy + cz * cz);
  const double cosine = ax[i] * bx[i] + ay[i] * by[i] + az[i] * bz[i];
  constexpr double kDegrees = 180 / std::numbers::pi;
  // Nearly all angles are small, and for those the series is exact to a float.
  if (const double t = sine / cosine; cosine > 0 && t < 0.02) return static_cast<float>(kDegrees * t * (1 - t * t / 3));
  if (sine + std::abs(cosine) > 0) return std::min(180.0F, static_cast<float>(kDegrees * std::atan2(sine, cosine)));
  const auto is_vector = [&](const VectorRow& row) {
    return std::hypot(row.xyz[0][i], row.xyz[1][i], row.xyz[2][i]) > 0;
  };
  return is_vector(a) == is_vector(b) ? 0 : 180;
}

/// From black at 0, through red and yellow, to white at 1.
Color heat(float share) {
  const auto ramp = [&](float start) { return std::clamp(3 * share - start, 0.0F, 1.0F); };
  return {ramp(0), ramp(1), ramp(2)};
}

}  // namespace

Comparison compare_maps(const NormalMap& first, const NormalMap& second, const std::optional<Path>& picture,
                        double white_angle, const InspectOptions& options) {
  const Size size = first.size();
  if (size != second.size()) {
    throw Error(second.path(), fmt::format("is {}x{}, but {} is {}x{}; compare maps of one size", second.size().width,
                                           second.size().height, first.path(), size.width, size.height));
  }
  BandPass pass = plan_inspection({&first, &second}, band_rows_for(size.width, 0), options);
  std::vector<Comparison> bands(divide_up(size.height, pass.band_rows));
  AngleHistogram histogram;
  std::mutex mutex;
  pass.produce = [&](int top, int rows, const PlaneSink& sink) {
    NormalMap::Reader first_reader(first, {}, top, rows);
    NormalMap::Reader second_reader(second, {}, top, rows);
    VectorRow a;
    VectorRow b;
    const ColorRow colors(size.width);
    AngleHistogram counts;
    Comparison band;
    for (int y = top; y < top + rows; ++y) {
      first_reader.read(y, a);
      second_reader.read(y, b);
      for (int x = 0; x < size.width; ++x) {
        const float angle = angle_between(a, b, x);
        counts.add(angle);
        band.mean += angle;
        if (angle > band.largest) band = {.mean = band.mean, .largest = angle, .x = x, .y = y};
        if (picture) colors.set(x, heat(static_cast<float>(angle / white_angle)));
      }
      sink(y, colors.planes());
    }
    bands[top / pass.band_rows] = band;
    const std::lock_guard lock(mutex);
    histogram.add(counts);
  };
  if (picture) {
    write_picture(*picture, pass);
  } else {
    run_band_pass(pass, {});
  }

  Comparison result = std::ranges::max(bands, {}, &Comparison::largest);
  result.mean = 0;
  for (const Comparison& band : bands) result.mean += band.mean / static_cast<double>(size.pixels());
  result.percentile_99 = histogram.angle_of_rank(size.pixels() - size.pixels() / 100);
  return result;
}

}  // namespace normbake
