// Findings in words.
#include <fmt/core.h>

#include <cmath>

#include "normbake/inspect_files.h"

namespace normbake {
namespace {

constexpr int kDigitsOfSpans = 6;

std::string with_unit(const std::string& number, const std::string& unit) {
  return unit.empty() ? number : number + " " + unit;
}

/// Rounded to `kDigitsOfSpans` digits by `round`. A value that is that short but for a float's error stays.
double rounded(double value, double (*round)(double)) {
  if (value == 0) return 0;
  const double step = std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - kDigitsOfSpans);
  const double nearest = std::round(value / step) * step;
  return std::abs(nearest - value) < 1e-7 * std::abs(value) ? nearest : round(value / step) * step;
}

}  // namespace

std::string to_text(Convention convention) { return convention == Convention::directx ? "DirectX" : "OpenGL"; }

std::string format_quantity(double value, const std::string& unit, int digits) {
  return with_unit(fmt::format("{:.{}g}", value, digits), unit);
}

std::string to_text(const ValueSpan& span) {
  if (std::isnan(span.low)) return "all pixels are void";
  const std::string low = format_quantity(rounded(span.low, std::floor), "", kDigitsOfSpans);
  const std::string high = format_quantity(rounded(span.high, std::ceil), span.unit, kDigitsOfSpans);
  if (span.share_void == 0) return low + " to " + high;
  return fmt::format("{} to {}; {:.3g}% of the pixels are void", low, high, 100 * span.share_void);
}

}  // namespace normbake
