#include "pipeline/inspect/reduced_values.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/measure/value_rows.h"

namespace normbake {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;
constexpr int kDirections = 512;

/// Sines and cosines. A table is as fine as the eye, and much quicker than the functions.
const std::vector<std::array<double, 2>>& directions() {
  static const auto table = [] {
    std::vector<std::array<double, 2>> all(kDirections);
    for (int i = 0; i < kDirections; ++i)
      all[i] = {std::sin(kFullTurn * i / kDirections), std::cos(kFullTurn * i / kDirections)};
    return all;
  }();
  return table;
}

/// The sums of one channel over the rows of one row of cells.
class ColumnSums {
 public:
  ColumnSums(int width, double period) : period_(period), sums_(width), cosines_(width), counts_(width) {}

  void add(std::span<const double> values) {
    if (period_ == 0) return add_to_columns(values, sums_, counts_);
    const std::vector<std::array<double, 2>>& table = directions();
    const double steps_in_unit = kDirections / period_;
    for (size_t x = 0; x < values.size(); ++x) {
      const bool is_direction = std::abs(values[x]) <= period_;  // NaN is none
      if (!is_direction) continue;
      const auto [sine, cosine] = table[static_cast<size_t>((values[x] + period_) * steps_in_unit) % kDirections];
      sums_[x] += sine;
      cosines_[x] += cosine;
      counts_[x] += 1;
    }
  }

  /// Starts anew afterwards.
  void move_to(std::span<ValueCell> cells, int factor, int rows) {
    for (size_t x = 0; x < cells.size(); ++x) {
      const size_t first = x * factor;
      const size_t columns = std::min<size_t>(factor, sums_.size() - first);
      const auto total = [&](const std::vector<double>& sums) {
        return std::accumulate(&sums[first], &sums[first] + columns, 0.0);
      };
      const double count = total(counts_);
      if (count == 0) continue;
      const double mean = total(sums_) / count;
      cells[x] = {.mean = mean, .coverage = static_cast<float>(count / static_cast<double>(columns * rows))};
      if (period_ == 0) continue;
      const double mean_cosine = total(cosines_) / count;
      cells[x].mean = std::atan2(mean, mean_cosine) / kFullTurn * period_;
      cells[x].agreement = static_cast<float>(std::hypot(mean, mean_cosine));
    }
    for (std::vector<double>* sums : {&sums_, &cosines_, &counts_}) std::ranges::fill(*sums, 0);
  }

 private:
  double period_;
  std::vector<double> sums_;  ///< of the values, or of their sines
  std::vector<double> cosines_;
  std::vector<double> counts_;
};

}  // namespace

std::vector<ReducedValues> reduce_values(const ValueSet& set, int longest_side, const InspectOptions& options) {
  const CellGrid grid(set.size(), longest_side);
  const size_t width = grid.size.width;
  std::vector<ReducedValues> reduced(set.channels.size(), {grid.size});
  BandPass pass = plan_inspection({set.reading()}, grid.band_rows, options);
  pass.produce = [&](int top, int rows, const PlaneSink&) {
    ValueReader reader(set, top, rows);
    std::vector<ColumnSums> sums;
    for (const ValueChannel& channel : set.channels) sums.emplace_back(set.size().width, channel.style.period);
    for (int y = top; y < top + rows; ++y) {
      const int rows_in_cell = y % grid.factor + 1;
      const bool ends_cell = rows_in_cell == grid.factor || y + 1 == top + rows;
      for (size_t k = 0; k < sums.size(); ++k) {
        sums[k].add(reader.read(k, y));
        if (ends_cell) sums[k].move_to({&reduced[k].cells[y / grid.factor * width], width}, grid.factor, rows_in_cell);
      }
    }
  };
  run_band_pass(pass, {});
  return reduced;
}

}  // namespace normbake
