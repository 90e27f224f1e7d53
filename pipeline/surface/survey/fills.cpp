#include "pipeline/surface/survey/fills.h"

#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <utility>

namespace normbake {
namespace {

/// What it takes, beyond lying far from every other height nearby, to be a fill.
enum class Proof {
  none,        ///< no land has this height in metres
  repetition,  ///< or a cliff: a trench may touch it once
  cliff,       ///< it may be the sea, or its floor
};

struct Fill {
  double value;
  Proof proof;
};

constexpr std::array kFills{
    Fill{0, Proof::cliff},          Fill{-999, Proof::cliff},      Fill{-9999, Proof::repetition},
    Fill{9999, Proof::repetition},  Fill{-32768, Proof::none},     Fill{-32767, Proof::none},
    Fill{32767, Proof::none},       Fill{65535, Proof::none},      Fill{-99999, Proof::none},
    Fill{99999, Proof::none},       Fill{-999999, Proof::none},    Fill{-2147483648.0, Proof::none},
    Fill{-2147483647, Proof::none}, Fill{2147483647, Proof::none}, Fill{4294967295, Proof::none}};

/// A bit for each of `kFills`.
using FillSet = uint16_t;
constexpr FillSet kJudged = 1U << kFills.size();

constexpr int kWindow = 32;
/// A window is judged with this much around it, so that a fill's rim is never in a window that cannot see it.
constexpr int kMargin = 8;

/// Whether a pixel that holds `value` lies beside one that differs by more than `step`.
bool has_cliff(std::span<const double> values, int width, double value, double step) {
  const auto is_cliff = [&](double a, double b) { return (a == value || b == value) && std::abs(a - b) > step; };
  for (size_t i = 0; i < values.size(); ++i) {
    if (i % width > 0 && is_cliff(values[i], values[i - 1])) return true;
    if (std::cmp_greater_equal(i, width) && is_cliff(values[i], values[i - width])) return true;
  }
  return false;
}

bool is_fill(const Fill& fill, std::span<const double> values, int width, const FillScale& scale) {
  // In centimetres, land comes within 500 m of -9999, but does not stay at that very value.
  const double gap = fill.proof == Proof::cliff ? scale.gap : std::min(scale.gap, FillScale().gap);
  int count = 0;
  for (const double value : values) {
    const double distance = std::abs(value - fill.value);
    count += distance == 0 ? 1 : 0;
    // -32767 and -32768 may both be fills.
    const bool is_twin = distance == 1 && fill.proof == Proof::none && may_be_fill(value);
    if (distance > 0 && distance < gap && !is_twin) return false;
  }
  if (count == 0) return false;
  if (fill.proof == Proof::none || (fill.proof == Proof::repetition && count > 1)) return true;
  return has_cliff(values, width, fill.value, scale.cliff);
}

class FillSource final : public Source {
 public:
  FillSource(SourcePtr stored, const FillScale& scale, const ValueMap& map)
      : Source(stored->size()), stored_(std::move(stored)), scale_(scale), map_(map) {}

  [[nodiscard]] std::unique_ptr<RowReader> reader(BlockCache& cache) const override;

  void visit_files(const Rect& area, const FileVisitor& visit) const override {
    const Rect first = surroundings(area.x / kWindow, area.y / kWindow);
    const Rect last = surroundings((area.right() - 1) / kWindow, (area.bottom() - 1) / kWindow);
    stored_->visit_files({first.x, first.y, last.right() - first.x, last.bottom() - first.y}, visit);
  }

  /// Those of `kFills` that lie in `range`.
  [[nodiscard]] FillSet suspects_in(const ValueRange& range) const {
    FillSet suspects = 0;
    for (size_t i = 0; i < kFills.size(); ++i) {
      if (range.contains(kFills[i].value) && (scale_.has_sea || kFills[i].proof != Proof::cliff)) suspects |= 1U << i;
    }
    return suspects;
  }

  [[nodiscard]] FillSet fills_in(int column, int row, RowReader& stored) const {
    std::call_once(allocated_, [&] { rows_ = std::vector<WindowRow>(divide_up(size().height, kWindow)); });
    WindowRow& windows = rows_[row];
    std::call_once(windows.allocated,
                   [&] { windows.verdicts = std::vector<std::atomic<FillSet>>(divide_up(size().width, kWindow)); });
    std::atomic<FillSet>& verdict = windows.verdicts[column];
    if (verdict.load(std::memory_order_relaxed) == 0) verdict = kJudged | judge(surroundings(column, row), stored);
    return verdict.load(std::memory_order_relaxed) & ~kJudged;
  }

  [[nodiscard]] const ValueMap& map() const { return map_; }

 private:
  /// Only a piece of the surface may be read, so each row gets its memory when it is needed.
  struct WindowRow {
    std::once_flag allocated;
    std::vector<std::atomic<FillSet>> verdicts;  ///< 0 until the window is judged
  };

  [[nodiscard]] Rect surroundings(int column, int row) const {
    return Rect{column * kWindow, row * kWindow, kWindow, kWindow}.grown(kMargin, kMargin).clipped(Rect::of(size()));
  }

  [[nodiscard]] FillSet judge(const Rect& area, RowReader& stored) const {
    std::vector<double> values(area.size().pixels());
    for (int y = 0; y < area.height; ++y)
      stored.read(area.x, area.y + y, std::span(values).subspan(y * area.width, area.width));
    const ValueRange range = range_of(values);
    const FillSet suspects = suspects_in(range);
    FillSet fills = 0;
    for (size_t i = 0; i < kFills.size(); ++i) {
      const bool is_open_sea = kFills[i].proof == Proof::cliff && range.length() < scale_.gap;
      if ((suspects >> i & 1U) != 0 && !is_open_sea && is_fill(kFills[i], values, area.width, scale_)) fills |= 1U << i;
    }
    return fills;
  }

  SourcePtr stored_;
  FillScale scale_;
  ValueMap map_;
  mutable std::once_flag allocated_;
  mutable std::vector<WindowRow> rows_;
};

class FillReader final : public RowReader {
 public:
  FillReader(const FillSource& source, std::unique_ptr<RowReader> stored, std::unique_ptr<RowReader> for_windows)
      : source_(source), stored_(std::move(stored)), for_windows_(std::move(for_windows)) {}

  void read(int x, int y, std::span<double> out) override {
    stored_->read(x, y, out);
    if (const FillSet suspects = source_.suspects_in(range_of(out)); suspects != 0) void_fills(x, y, suspects, out);
    if (source_.map() != ValueMap{}) map_values(source_.map(), out);
  }

 private:
  void void_fills(int x, int y, FillSet suspects, std::span<double> rest) {
    while (!rest.empty()) {
      const std::span<double> part = rest.first(std::min<size_t>(rest.size(), kWindow - x % kWindow));
      for (FillSet left = suspects; left != 0; left &= left - 1) {
        const int index = std::countr_zero(left);
        const double value = kFills[index].value;
        if (!holds_value(part, value)) continue;
        if ((source_.fills_in(x / kWindow, y / kWindow, *for_windows_) >> index & 1U) != 0)
          std::ranges::replace(part, value, kNodata);
      }
      x += static_cast<int>(part.size());
      rest = rest.subspan(part.size());
    }
  }

  const FillSource& source_;
  std::unique_ptr<RowReader> stored_;
  std::unique_ptr<RowReader> for_windows_;
};

std::unique_ptr<RowReader> FillSource::reader(BlockCache& cache) const {
  return std::make_unique<FillReader>(*this, stored_->reader(cache), stored_->reader(cache));
}

}  // namespace

bool may_be_fill(double value) { return std::ranges::find(kFills, value, &Fill::value) != kFills.end(); }

SourcePtr without_fills(SourcePtr stored, const FillScale& scale, const ValueMap& map) {
  return std::make_shared<FillSource>(std::move(stored), scale, map);
}

}  // namespace normbake
