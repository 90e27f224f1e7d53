#include "pipeline/inspect/value_picture.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "normbake/inspect_files.h"
#include "pipeline/inspect/reduced_values.h"

namespace normbake {
namespace {

constexpr Color kBelowZero{0.1F, 0.3F, 0.75F};
constexpr Color kAtZero{0.95F, 0.95F, 0.95F};
constexpr Color kAboveZero{0.75F, 0.12F, 0.1F};

Color grey_of(float share) { return {share, share, share}; }

/// Chequered, since a dark value would look like a plain background.
Color void_color(int x, int y) {
  constexpr int kSide = 8;
  constexpr Color kLighter{0.17F, 0.22F, 0.33F};
  return (x / kSide + y / kSide) % 2 == 0 ? kBackground : kLighter;
}

/// Red at 0, then yellow, green, cyan, blue and magenta, and red again at 1.
Color hue_of(float turns) {
  const auto near = [&](float peak) {
    const float distance = std::abs(std::remainder(turns - peak, 1.0F));
    return 0.15F + 0.8F * std::clamp(2 - 6 * distance, 0.0F, 1.0F);
  };
  return {near(0), near(1.0F / 3), near(2.0F / 3)};
}

/// Without the rarest extremes, which would leave the rest one grey. Empty if all is void.
ValueRange usual_range(const ReducedValues& values, bool keeps_extremes) {
  constexpr size_t kOneInSoManyIsRare = 500;
  std::vector<double> means;
  for (const ValueCell& cell : values.cells) {
    if (cell.coverage > 0) means.push_back(cell.mean);
  }
  if (means.empty()) return {};
  const ValueRange whole = range_of(means);
  if (keeps_extremes) return whole;
  const auto of_rank = [&](size_t rank) {
    std::nth_element(means.begin(), means.begin() + static_cast<int64_t>(rank), means.end());
    return means[rank];
  };
  const size_t rare = means.size() / kOneInSoManyIsRare;
  const ValueRange usual{of_rank(rare), of_rank(means.size() - 1 - rare)};
  return usual.length() > 0 ? usual : whole;
}

/// The values at the two ends of the palette.
ValueRange ends_for(const ValueStyle& style, const ReducedValues& values) {
  const ValueRange usual = usual_range(values, style.palette == Palette::relief);
  if (usual.empty()) return {0, 1};
  ValueRange ends{style.black.value_or(usual.low), style.white.value_or(usual.high)};
  if (style.palette == Palette::centred || style.palette == Palette::diverging) {
    const double reach = std::max(-usual.low, usual.high);
    return reach > 0 ? ValueRange{-reach, reach} : ValueRange{-1, 1};
  }
  if (ends.length() == 0) ends = {std::min(usual.low, 0.0), std::max(usual.high, 1.0)};
  return ends;
}

/// Light from the top left. The heights are scaled so that their mean slope shows well, since their unit is unknown.
class ReliefShading {
 public:
  explicit ReliefShading(const ReducedValues& heights) : heights_(heights) {
    constexpr double kShownSlope = 0.4;
    double steepness = 0;
    int64_t sloping = 0;
    for (int y = 0; y < heights.size.height; ++y) {
      for (int x = 0; x < heights.size.width; ++x) {
        const double rise = std::abs(rise_at(x, y, 1, 0)) + std::abs(rise_at(x, y, 0, 1));
        steepness += rise;
        sloping += rise > 0 ? 1 : 0;
      }
    }
    if (sloping > 0) gain_ = kShownSlope * static_cast<double>(sloping) / steepness;
  }

  /// From 0 to 1, and 0.5 on level ground.
  [[nodiscard]] float at(int x, int y) const {
    const double right = gain_ * rise_at(x, y, 1, 0);
    const double down = gain_ * rise_at(x, y, 0, 1);
    const double towards_light = (right + down) / std::sqrt(2 * (1 + right * right + down * down));
    return static_cast<float>(0.5 + 0.5 * towards_light);
  }

 private:
  /// Over the two neighbours along (dx, dy). The cell itself stands in for one that is void or outside.
  [[nodiscard]] double rise_at(int x, int y, int dx, int dy) const {
    const double here = heights_.at(x, y).mean;
    if (std::isnan(here)) return 0;
    const auto height_at = [&](int column, int row) {
      const Size size = heights_.size;
      const double mean = heights_.at(std::clamp(column, 0, size.width - 1), std::clamp(row, 0, size.height - 1)).mean;
      return std::isnan(mean) ? here : mean;
    };
    return height_at(x + dx, y + dy) - height_at(x - dx, y - dy);
  }

  const ReducedValues& heights_;
  double gain_ = 0;
};

/// The greys leave room at both ends, so that light and shadow show at every height.
Color shaded(float height, float light) {
  return grey_of(std::min(1.0F, std::lerp(0.3F, 0.85F, height) * std::lerp(0.4F, 1.6F, light)));
}

Color color_of(const ValueCell& cell, const ValueStyle& style, const ValueRange& ends) {
  if (style.palette == Palette::hue)
    return blend(grey_of(0.55F), hue_of(static_cast<float>(cell.mean / style.period)), cell.agreement);
  const auto share = static_cast<float>(std::clamp((cell.mean - ends.low) / (ends.high - ends.low), 0.0, 1.0));
  if (style.palette != Palette::diverging) return grey_of(share);
  return blend(kAtZero, share < 0.5F ? kBelowZero : kAboveZero, std::abs(2 * share - 1));
}

void paint_panel(const ReducedValues& values, const ValueStyle& style, const ValueRange& ends, int left, int top,
                 Picture& picture) {
  std::optional<ReliefShading> shading;
  if (style.palette == Palette::relief) shading.emplace(values);
  for (int y = 0; y < values.size.height; ++y) {
    for (int x = 0; x < values.size.width; ++x) {
      const ValueCell& cell = values.at(x, y);
      if (cell.coverage == 0) continue;
      Color color = color_of(cell, style, ends);
      if (shading) color = shaded(color[0], shading->at(x, y));
      Color& pixel = picture.at(left + x, top + y);
      pixel = blend(pixel, color, cell.coverage);
    }
  }
}

std::string legend_of(const ValueChannel& channel, const ValueRange& ends) {
  const Palette palette = channel.style.palette;
  if (palette == Palette::hue) return channel.name + ": north is red, east yellow-green, south cyan, west violet";
  const std::string unit(channel.style.unit);
  const std::string low = format_quantity(ends.low, unit, 5);
  const std::string high = format_quantity(ends.high, unit, 5);
  if (palette == Palette::diverging) return fmt::format("{}: blue is {}, red is {}", channel.name, low, high);
  if (palette == Palette::relief) return fmt::format("{}: dark is {}, light is {}; shaded", channel.name, low, high);
  return fmt::format("{}: black is {}, white is {}", channel.name, low, high);
}

}  // namespace

Picture paint_values(const ValueSet& set, int longest_side, const std::optional<ValueRange>& stretch,
                     const InspectOptions& options, std::vector<std::string>& legend) {
  const auto count = static_cast<int>(set.channels.size());
  const int columns = count == 4 ? 2 : count;
  const int rows = count / columns;
  const int gap = longest_side / 128;
  const int panel_side = std::max(1, (longest_side + gap) / columns - gap);
  const std::vector<ReducedValues> panels = reduce_values(set, panel_side, options);

  const Size step{panels[0].size.width + gap, panels[0].size.height + gap};
  Picture picture{.size = {columns * step.width - gap, rows * step.height - gap}};
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) picture.at(x, y) = void_color(x, y);
  }
  for (int k = 0; k < count; ++k) {
    const ValueChannel& channel = set.channels[k];
    const bool is_stretched = stretch && (count == 1 || channel.name == "height");  // as in a bake
    const ValueRange ends = is_stretched ? *stretch : ends_for(channel.style, panels[k]);
    paint_panel(panels[k], channel.style, ends, k % columns * step.width, k / columns * step.height, picture);
    legend.push_back(legend_of(channel, ends));
  }
  return picture;
}

}  // namespace normbake
