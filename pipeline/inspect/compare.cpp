#include "pipeline/inspect/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <mutex>

#include "core/measure/value_rows.h"
#include "pipeline/inspect/picture.h"

namespace normbake {
namespace {

/// Counts differences by the top bits of their float form, so that every bin is narrow for its size.
template <class Count>
struct Histogram {
  static constexpr uint32_t kDroppedBits = 15;
  static constexpr uint32_t kMagnitudeBits = 0x7fffffff;

  [[nodiscard]] static uint32_t bin_of(float value) {
    return (std::bit_cast<uint32_t>(value) & kMagnitudeBits) >> kDroppedBits;
  }

  std::vector<Count> bins = std::vector<Count>((kMagnitudeBits >> kDroppedBits) + 1);
};

/// What one band contributes to one quantity.
struct BandSums {
  double sum = 0;
  float largest = 0;
  int x = 0;
  int y = 0;

  void add_row(std::span<const float> differences, int row, Histogram<uint32_t>& counts) {
    double row_sum = 0;
    float row_largest = 0;
    for (const float difference : differences) {
      ++counts.bins[Histogram<uint32_t>::bin_of(difference)];
      if (!std::isfinite(difference)) continue;
      row_sum += difference;
      row_largest = std::max(row_largest, difference);
    }
    sum += row_sum;
    if (row_largest <= largest) return;
    largest = row_largest;
    x = static_cast<int>(std::ranges::find(differences, largest) - differences.begin());
    y = row;
  }
};

/// The differences of one quantity, as `find_differences` gives them. Bands are joined in order, so that threads do
/// not change the result.
struct Tally {
  std::vector<BandSums> bands;
  Histogram<int64_t> counts;

  void finish(Comparison& result) const {
    const uint32_t infinite = Histogram<int64_t>::bin_of(std::numeric_limits<float>::infinity());
    int64_t pixels = 0;
    for (uint32_t bin = 0; bin < infinite; ++bin) pixels += counts.bins[bin];
    result.lone_voids = counts.bins[infinite];
    if (pixels == 0) return;

    const BandSums worst = std::ranges::max(bands, {}, &BandSums::largest);
    result.largest = worst.largest;
    result.x = worst.x;
    result.y = worst.y;
    for (const BandSums& band : bands) result.mean += band.sum / static_cast<double>(pixels);

    uint32_t bin = 0;
    for (int64_t below = counts.bins[0]; below < pixels - pixels / 100;) below += counts.bins[++bin];
    result.percentile_99 = std::bit_cast<float>(bin << Histogram<int64_t>::kDroppedBits);
  }
};

/// From black at 0, through red and yellow, to white at 1.
Color heat(float share) {
  const auto ramp = [&](float start) { return std::clamp(3 * share - start, 0.0F, 1.0F); };
  return {ramp(0), ramp(1), ramp(2)};
}

/// Raises each share to that which its difference has of `white`.
void raise_shares(std::span<const float> differences, double white, std::span<float> shares) {
  for (size_t x = 0; x < shares.size(); ++x) {
    const auto share = static_cast<float>(differences[x] / white);
    if (share > shares[x]) shares[x] = share;
  }
}

/// Fills one row with the differences of one quantity. It serves one band.
using DifferenceReader = std::function<void(size_t quantity, int y, std::span<float> differences)>;

/// Fills in the figures of `results`, which has one entry for each quantity.
void measure(BandPass pass, const std::function<DifferenceReader(int top, int rows)>& open_band,
             const std::optional<HeatPicture>& picture, std::span<Comparison> results) {
  const int width = pass.size.width;
  std::vector<Tally> tallies(results.size());
  for (Tally& tally : tallies) tally.bands.resize(divide_up(pass.size.height, pass.band_rows));
  std::mutex mutex;
  pass.produce = [&](int top, int rows, const PlaneSink& sink) {
    const DifferenceReader read = open_band(top, rows);
    std::vector<Histogram<uint32_t>> counts(tallies.size());
    std::vector<float> differences(width);
    std::vector<float> shares(width);
    const ColorRow colors(width);
    for (int y = top; y < top + rows; ++y) {
      for (size_t k = 0; k < tallies.size(); ++k) {
        read(k, y, differences);
        tallies[k].bands[top / pass.band_rows].add_row(differences, y, counts[k]);
        if (picture) raise_shares(differences, picture->whites[k], shares);
      }
      if (!picture) continue;
      for (int x = 0; x < width; ++x) colors.set(x, heat(std::exchange(shares[x], 0)));
      sink(y, colors.planes());
    }
    const std::lock_guard lock(mutex);
    for (size_t k = 0; k < tallies.size(); ++k) {
      std::vector<int64_t>& totals = tallies[k].counts.bins;
      std::ranges::transform(totals, counts[k].bins, totals.begin(), std::plus());
    }
  };
  if (picture) {
    write_picture(picture->path, pass);
  } else {
    run_band_pass(pass, {});
  }
  for (size_t k = 0; k < tallies.size(); ++k) tallies[k].finish(results[k]);
}

}  // namespace

void require_one_size(const Path& first, Size first_size, const Path& second, Size second_size) {
  if (first_size == second_size) return;
  throw Error(second, fmt::format("is {}x{}, but {} is {}x{}; compare maps of one size", second_size.width,
                                  second_size.height, first.string(), first_size.width, first_size.height));
}

Comparison compare_maps(const NormalMap& first, const NormalMap& second, const std::optional<HeatPicture>& picture,
                        const InspectOptions& options) {
  require_one_size(first.path(), first.size(), second.path(), second.size());
  const auto open_band = [&](int top, int rows) -> DifferenceReader {
    const auto one = std::make_shared<NormalMap::Reader>(first, VectorFormat{}, top, rows);
    const auto other = std::make_shared<NormalMap::Reader>(second, VectorFormat{}, top, rows);
    return [one, other, a = VectorRow{}, b = VectorRow{}](size_t, int y, std::span<float> angles) mutable {
      one->read(y, a);
      other->read(y, b);
      find_angles(a, b, angles);
    };
  };
  const bool are_recorded = first.is_recorded() && second.is_recorded();
  Comparison result{.records_differ = are_recorded && first.format().vectors.axes() != second.format().vectors.axes()};
  const int band_rows = band_rows_for(first.size().width, 0);
  measure(plan_inspection({first.reading(), second.reading()}, band_rows, options), open_band, picture, {&result, 1});
  return result;
}

std::vector<Comparison> compare_values(const ValueSet& first, const ValueSet& second,
                                       const std::optional<HeatPicture>& picture, const InspectOptions& options) {
  std::vector<Comparison> results;
  for (const ValueChannel& channel : first.channels)
    results.push_back({.name = channel.name, .unit = std::string(channel.style.unit)});
  if (results.empty()) return results;
  const auto open_band = [&](int top, int rows) -> DifferenceReader {
    const auto one = std::make_shared<ValueReader>(first, top, rows);
    const auto other = std::make_shared<ValueReader>(second, top, rows);
    return [&first, one, other](size_t k, int y, std::span<float> differences) {
      find_differences(one->read(k, y), other->read(k, y), first.channels[k].style.period, differences);
    };
  };
  const int band_rows = band_rows_for(first.size().width, 0);
  measure(plan_inspection({first.reading(), second.reading()}, band_rows, options), open_band, picture, results);
  return results;
}

}  // namespace normbake
