#include "pipeline/surface/endless.h"

#include <cmath>

namespace normbake {

Endless::Endless(const TileLayout& layout, int period) : size_(layout.size), period_(period) {
  const Georeference& place = layout.georeference.value();
  if (period == 0 || place.crs.kind != Crs::Kind::geographic) return;
  const auto mirror_at = [&](double latitude) -> std::optional<int> {
    const double twice = 2 * place.pixel_at(0, latitude / place.crs.unit)[1];
    const bool is_reached = twice > -0.1 && twice < 2.0 * size_.height + 0.1;
    if (!is_reached || std::abs(twice - std::round(twice)) > 0.1) return std::nullopt;
    return static_cast<int>(std::lround(twice)) - 1;
  };
  north_mirror_ = mirror_at(std::numbers::pi / 2);
  south_mirror_ = mirror_at(-std::numbers::pi / 2);
}

template <class Visit>
void Endless::visit_columns(int x, int width, const Visit& visit) const {
  for (int done = 0; done < width;) {
    int column = x + done;
    if (period_ > 0 && (column < 0 || column >= size_.width)) column = (column % period_ + period_) % period_;
    int count = width - done;
    if (column < 0) {
      count = std::min(count, -column);
    } else if (column < size_.width) {
      count = std::min(count, (x + done < 0 ? std::min(size_.width, period_) : size_.width) - column);
      visit(done, column, count);
    } else if (period_ > 0) {
      count = std::min(count, period_ - column);
    }
    done += count;
  }
}

void Endless::read(RowReader& source, int x, int y, std::span<double> out) const {
  const std::optional<int> mirror = y < 0 ? north_mirror_ : south_mirror_;
  if ((y < 0 || y >= size_.height) && mirror) {
    y = *mirror - y;
    x += period_ / 2;
  }
  size_t written = 0;
  if (y >= 0 && y < size_.height) {
    visit_columns(x, static_cast<int>(out.size()), [&](size_t offset, int first, int count) {
      std::ranges::fill(out.subspan(written, offset - written), kNodata);
      source.read(first, y, out.subspan(offset, count));
      written = offset + count;
    });
  }
  std::ranges::fill(out.subspan(written), kNodata);
}

std::vector<Rect> Endless::parts_of(const Rect& area) const {
  std::vector<Rect> parts;
  const auto add = [&](int x, int top, int bottom) {
    const Rect rows = Rect{0, top, size_.width, bottom - top}.clipped(Rect::of(size_));
    if (rows.empty()) return;
    visit_columns(x, area.width, [&](int, int first, int count) {
      parts.push_back({first, rows.y, count, rows.height});
    });
  };
  const auto add_mirrored = [&](int mirror, int top, int bottom) {
    if (top < bottom) add(area.x + period_ / 2, mirror - (bottom - 1), mirror - top + 1);
  };
  add(area.x, area.y, area.bottom());
  if (north_mirror_) add_mirrored(*north_mirror_, area.y, std::min(area.bottom(), 0));
  if (south_mirror_) add_mirrored(*south_mirror_, std::max(area.y, size_.height), area.bottom());
  return parts;
}

}  // namespace normbake
