#include "core/horizons/pattern.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace normbake {
namespace {

// A tier's distances, in spacings. It blurs over about a spacing, so a nearer start would misplace near walls, and a
// farther end would leave gaps between the directions. Tiers overlap, since the blur wears away their two ends.
constexpr double kTierStart = 2;
constexpr double kTierEnd = 6;
/// The last tier goes on as far as this, rather than leave a short rest to one that is twice as coarse.
constexpr double kLastTierEnd = 8;

/// In pixels: where the first tier is past its blurred start.
constexpr double kNearEnd = 7;
/// Up to this many pixels, a near ray meets both rows and columns, since either may hold a rough surface's horizon.
constexpr double kBothLinesEnd = 3;

/// The part of a ray from `start` to `end` pixels away, on samples that are `pitch` apart.
struct Span {
  double start;
  double end;
  int pitch = 1;
  double origin = 0;  ///< in samples. Along the lines that it crosses, the ray starts at the next whole sample
};

/// Its crossings of rows, or else of columns, the nearest first.
std::vector<Crossing> crossings_of(Direction direction, bool of_rows, const Span& span) {
  const double ahead = (of_rows ? direction.y : direction.x) / span.pitch;
  const double aside = (of_rows ? direction.x : direction.y) / span.pitch;
  const int step = ahead < 0 ? -1 : 1;
  std::vector<Crossing> crossings;
  for (int line = 0;; line += step) {
    const double distance = (line - span.origin) / ahead;
    if (distance > span.end) break;
    if (distance < span.start) continue;
    const double between = std::ceil(span.origin) + distance * aside;
    const int before = static_cast<int>(std::floor(between));
    const auto tap = [&](int sample) {
      return SlopeTap{.at = of_rows ? Offset{sample, line} : Offset{line, sample},
                      .weight = static_cast<float>((std::abs(between - sample) - 1) / distance)};
    };
    crossings.push_back({.first = tap(before), .second = tap(before + 1), .distance = static_cast<float>(distance)});
  }
  return crossings;
}

/// Without the pixel itself, from which there is no rise.
std::vector<SlopeTap> taps_at(Direction direction, double distance) {
  const double x = direction.x * distance;
  const double y = direction.y * distance;
  std::vector<SlopeTap> taps;
  for (const Offset corner : {Offset{0, 0}, Offset{1, 0}, Offset{0, 1}, Offset{1, 1}}) {
    const Offset at{static_cast<int>(std::floor(x)) + corner.x, static_cast<int>(std::floor(y)) + corner.y};
    const double weight = (1 - std::abs(x - at.x)) * (1 - std::abs(y - at.y));
    if (at.x != 0 || at.y != 0) taps.push_back({at, static_cast<float>(-weight / distance)});
  }
  return taps;
}

NearRay near_ray(Direction direction, double end, bool ends_at_radius) {
  // A crossing this close to the first point would add nothing to it.
  constexpr double kFirstCrossing = 1.1;
  NearRay ray{.ends = {taps_at(direction, 1)},
              .crossings = crossings_of(direction, direction.upright(), {kFirstCrossing, end})};
  const auto others = crossings_of(direction, !direction.upright(), {kFirstCrossing, std::min(end, kBothLinesEnd)});
  ray.crossings.insert(ray.crossings.end(), others.begin(), others.end());
  if (ends_at_radius) ray.ends.push_back(taps_at(direction, end));
  return ray;
}

Tier tier_of(int spacing, double end) {
  Tier tier{.spacing = spacing, .pitch = std::max(1, spacing / kMostRays), .reach = 0, .crossings = {}};
  double farthest = 2 * spacing;  // from a node, along an axis; the viewpoints of its neighbours reach this far
  for (int k = 0; k < kDirections; ++k) {
    const Direction direction = Direction::number(k);
    const Span span{.start = kTierStart * spacing, .end = end, .pitch = tier.pitch, .origin = tier.centre()};
    tier.crossings[k] = crossings_of(direction, direction.upright(), span);
    const double ahead = end * std::max(std::abs(direction.x), std::abs(direction.y));
    const double aside = end * std::min(std::abs(direction.x), std::abs(direction.y)) + spacing + tier.pitch;
    farthest = std::max({farthest, ahead, aside});
  }
  // A pixel is within one and a half spacings of its nodes, and a sample is made of pixels within a pitch of it.
  tier.reach = 3 * spacing / 2 + static_cast<int>(std::ceil(farthest)) + tier.pitch;
  return tier;
}

}  // namespace

Direction Direction::number(int index) {
  const double angle = 2 * std::numbers::pi * (index + 0.5) / kDirections;
  return {std::cos(angle), std::sin(angle)};
}

SearchPattern::SearchPattern(int radius) {
  bool complete = radius <= kLastTierEnd;
  const double near_end = complete ? radius : kNearEnd;
  near_reach = static_cast<int>(std::ceil(near_end));
  for (int k = 0; k < kDirections; ++k) near[k] = near_ray(Direction::number(k), near_end, complete);
  for (int spacing = 2; !complete; spacing *= 2) {
    complete = radius <= kLastTierEnd * spacing;
    tiers.push_back(tier_of(spacing, complete ? radius : kTierEnd * spacing));
  }
}

}  // namespace normbake
