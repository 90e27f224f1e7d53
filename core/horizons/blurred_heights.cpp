#include "core/horizons/blurred_heights.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <optional>

#include "core/horizons/grid_steps.h"
#include "core/horizons/line_fit.h"
#include "core/rows.h"

namespace normbake {
namespace {

/// The last few rows of an image that is made from top to bottom, on demand.
class LazyRows {
 public:
  LazyRows(int width, int kept, std::function<void(int y, double* out)> make)
      : rows_(width, kept), make_(std::move(make)) {}

  /// The first call says where the image starts.
  [[nodiscard]] std::span<const double* const> lines(int first, int last) {
    if (!next_) next_ = first;
    for (int& y = *next_; y <= last; ++y) make_(y, rows_.ring(y));
    lines_.clear();
    for (int y = first; y <= last; ++y) lines_.push_back(rows_.ring(y));
    return lines_;
  }

 private:
  Rows<double> rows_;
  std::function<void(int, double*)> make_;
  std::optional<int> next_;
  std::vector<const double*> lines_;
};

/// A wide blur is computed for every `step`th row and interpolated, so that its cost and memory stay bounded.
struct BlurLayout {
  explicit BlurLayout(double sigma)
      : step(static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(1.0, sigma / kStepsInSigma))))),
        thinning(step == 1 ? 0 : step),
        // Variances add up. That of linear interpolation is (step² - 1) / 6.
        down(std::sqrt(sigma * sigma - thinning * thinning - (step * step - 1) / 6.0) / step),
        across(sigma) {}

  [[nodiscard]] int reach() const {
    const int rows = LineFit::radius_for(thinning) + LineFit::radius_for(down) * step + step - 1;
    return std::max(rows, LineFit::radius_for(across));
  }

  static constexpr double kStepsInSigma = 6;
  int step;
  double thinning;  ///< the sigma before rows are dropped, in pixels
  double down;      ///< the sigma after that, in steps
  double across;
};

bool blurs(const DetailLevel& level) { return LineFit::radius_for(level.blur) > 0; }

}  // namespace

class BlurredHeights::Blur {
 public:
  Blur(const HeightRecipe& recipe, const DetailLevel& level, RowReader& surface, int first_column, int columns)
      : share_(level.weight),
        columns_(columns),
        layout_(level.blur),
        thinning_(layout_.thinning, layout_.step > 1),
        down_(layout_.down, false),
        across_(layout_.across, false),
        wide_(columns + 2 * across_.radius()),
        padded_(surface, recipe.size, recipe.edges, first_column - across_.radius(), wide_),
        sharp_(wide_, 2 * thinning_.radius() + 1, [this](int y, double* out) { padded_.read(y, out); }),
        thinned_(wide_, 2 * down_.radius() + 1, [this](int row, double* out) { thin(row, out); }),
        blurred_(columns, 2, [this](int row, double* out) { blur(row, out); }),
        blurred_down_(wide_, 1) {
    for (int k = 0; k <= 2 * across_.radius(); ++k) shifted_.push_back(blurred_down_[0] + k);
  }

  [[nodiscard]] static size_t scratch_bytes(double sigma, int columns) {
    const BlurLayout layout(sigma);
    const int kept = 2 * (LineFit::radius_for(layout.thinning) + LineFit::radius_for(layout.down) + 1);
    constexpr int kOtherRows = 5;  // `blurred_`, `blurred_down_` and those of `padded_`
    return Rows<double>::bytes(columns + 2 * LineFit::radius_for(sigma), kept + kOtherRows);
  }

  /// Adds this level's share of what it changes in row `y`. A sliver of land that it cannot blur stays as it is.
  void add_change(int y, const double* sharp, double* change) {
    const int above = steps_down(y, layout_.step);
    const auto lines = blurred_.lines(above, steps_up(y, layout_.step));
    const double* upper = lines.front();
    const double* lower = lines.back();
    const double fraction = static_cast<double>(y - above * layout_.step) / layout_.step;
    for (int i = 0; i < columns_; ++i) {
      const double difference = upper[i] + fraction * (lower[i] - upper[i]) - sharp[i];
      change[i] += std::isnan(difference) ? 0 : share_ * difference;
    }
  }

 private:
  void thin(int row, double* out) {
    const int y = row * layout_.step;
    thinning_.apply(sharp_.lines(y - thinning_.radius(), y + thinning_.radius()), wide_, out);
  }

  void blur(int row, double* out) {
    down_.apply(thinned_.lines(row - down_.radius(), row + down_.radius()), wide_, blurred_down_[0]);
    across_.apply(shifted_, columns_, out);
  }

  double share_;
  int columns_;
  BlurLayout layout_;
  LineFit thinning_;
  LineFit down_;
  LineFit across_;
  int wide_;  ///< the columns and what `across_` reads around them
  PaddedRows padded_;
  LazyRows sharp_;
  LazyRows thinned_;
  LazyRows blurred_;
  Rows<double> blurred_down_;
  std::vector<const double*> shifted_;  ///< `blurred_down_`, from each column of `across_`
};

int HeightRecipe::reach() const {
  int widest = 0;
  for (const DetailLevel& level : levels) widest = std::max(widest, BlurLayout(level.blur).reach());
  return widest;
}

BlurredHeights::BlurredHeights(const HeightRecipe& recipe, RowReader& surface, int first_column, int columns)
    : padded_(surface, recipe.size, recipe.edges, first_column, columns), columns_(columns) {
  for (const DetailLevel& level : recipe.levels) {
    if (blurs(level)) blurs_.push_back(std::make_unique<Blur>(recipe, level, surface, first_column, columns));
  }
}

BlurredHeights::~BlurredHeights() = default;

size_t BlurredHeights::scratch_bytes(const HeightRecipe& recipe, int columns) {
  size_t bytes = Rows<double>::bytes(columns, 3);  // `change_` and the rows of `padded_`
  for (const DetailLevel& level : recipe.levels) {
    if (blurs(level)) bytes += Blur::scratch_bytes(level.blur, columns);
  }
  return bytes;
}

void BlurredHeights::read(int y, double* out) {
  padded_.read(y, out);
  if (blurs_.empty()) return;
  change_.assign(columns_, 0);
  for (const auto& blur : blurs_) blur->add_change(y, out, change_.data());
  for (int i = 0; i < columns_; ++i) out[i] += change_[i];
}

}  // namespace normbake
