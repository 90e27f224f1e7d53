#include "pipeline/inspect/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <mutex>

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

/// Until the bands are joined, a band's `mean` is the sum of its angles.
void add_row(std::span<const float> angles, int y, AngleHistogram& counts, Comparison& band) {
  double sum = 0;
  float largest = 0;
  for (const float angle : angles) {
    counts.add(angle);
    sum += angle;
    largest = std::max(largest, angle);
  }
  band.mean += sum;
  if (largest <= band.largest) return;
  band.largest = largest;
  band.x = static_cast<int>(std::ranges::find(angles, largest) - angles.begin());
  band.y = y;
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
    std::vector<float> angles(size.width);
    const ColorRow colors(size.width);
    AngleHistogram counts;
    Comparison band;
    for (int y = top; y < top + rows; ++y) {
      first_reader.read(y, a);
      second_reader.read(y, b);
      find_angles(a, b, angles);
      add_row(angles, y, counts, band);
      if (!picture) continue;
      for (int x = 0; x < size.width; ++x) colors.set(x, heat(static_cast<float>(angles[x] / white_angle)));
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
