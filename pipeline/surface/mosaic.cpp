#include "pipeline/surface/mosaic.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace normbake {
namespace {

class Mosaic final : public Source {
 public:
  Mosaic(Size size, const TileIndex& index, std::vector<SourcePtr> tiles)
      : Source(size), index_(index), tiles_(std::move(tiles)) {}

  [[nodiscard]] std::unique_ptr<RowReader> reader(BlockCache& cache) const override;

  void visit_files(const Rect& area, const FileVisitor& visit) const override {
    for (const size_t tile : index_.tiles_in(area)) {
      const Rect& place = index_.area_of(tile);
      tiles_[tile]->visit_files(area.clipped(place).moved(-place.x, -place.y), visit);
    }
  }

 private:
  const TileIndex& index_;
  std::vector<SourcePtr> tiles_;
};

class MosaicReader final : public RowReader {
 public:
  MosaicReader(const TileIndex& index, std::span<const SourcePtr> tiles, BlockCache& cache)
      : index_(index), tiles_(tiles), cache_(cache) {}

  void read(int x, int y, std::span<double> out) override {
    std::erase_if(readers_, [&](const auto& entry) {
      const Rect& area = index_.area_of(entry.first);
      return y < area.y || y >= area.bottom();
    });
    const Rect line{x, y, static_cast<int>(out.size()), 1};
    size_t written = 0;
    for (const size_t tile : index_.tiles_in(line)) {
      const Rect& area = index_.area_of(tile);
      std::unique_ptr<RowReader>& reader = readers_[tile];
      if (!reader) reader = tiles_[tile]->reader(cache_);
      const Rect part = line.clipped(area);
      const size_t begin = part.x - x;
      const size_t end = begin + part.width;
      if (begin > written) std::ranges::fill(out.subspan(written, begin - written), kNodata);
      const std::span<double> shared = out.subspan(begin, std::clamp(written, begin, end) - begin);
      beneath_.assign(shared.begin(), shared.end());
      reader->read(part.x - area.x, y - area.y, out.subspan(begin, part.width));
      for (size_t i = 0; i < shared.size(); ++i) shared[i] = std::isnan(shared[i]) ? beneath_[i] : shared[i];
      written = std::max(written, end);
    }
    std::ranges::fill(out.subspan(written), kNodata);
  }

 private:
  const TileIndex& index_;
  std::span<const SourcePtr> tiles_;
  BlockCache& cache_;
  std::map<size_t, std::unique_ptr<RowReader>> readers_;
  std::vector<double> beneath_;
};

std::unique_ptr<RowReader> Mosaic::reader(BlockCache& cache) const {
  return std::make_unique<MosaicReader>(index_, tiles_, cache);
}

}  // namespace

TileIndex::TileIndex(std::span<const Rect> areas) : areas_(areas), by_corner_(areas.size()) {
  for (const Rect& area : areas)
    largest_ = {std::max(largest_.width, area.width), std::max(largest_.height, area.height)};
  std::iota(by_corner_.begin(), by_corner_.end(), 0);
  std::ranges::sort(by_corner_, {}, [&](uint32_t tile) { return std::pair(areas[tile].y, areas[tile].x); });
}

std::vector<size_t> TileIndex::tiles_in(const Rect& area) const {
  const auto first_after = [&](int top, int left) {
    const auto corner_of = [&](uint32_t tile) { return std::pair(areas_[tile].y, areas_[tile].x); };
    return std::ranges::upper_bound(by_corner_, std::pair(top, left), {}, corner_of);
  };
  constexpr int kRowsEnd = std::numeric_limits<int>::max();
  std::vector<size_t> found;
  auto row = first_after(area.y - largest_.height, kRowsEnd);
  while (row != by_corner_.end() && areas_[*row].y < area.bottom()) {
    const int top = areas_[*row].y;
    const auto end = first_after(top, area.right() - 1);
    for (auto tile = first_after(top, area.x - largest_.width); tile < end; ++tile) {
      if (!areas_[*tile].clipped(area).empty()) found.push_back(*tile);
    }
    row = first_after(top, kRowsEnd);
  }
  std::ranges::sort(found);
  return found;
}

bool TileIndex::covers(const Rect& area) const {
  std::vector<Rect> parts;
  for (const size_t tile : tiles_in(area)) {
    const Rect part = areas_[tile].clipped(area);
    if (part == area) return true;
    parts.push_back(part);
  }
  // A gap starts on the first row, or right below a tile.
  std::ranges::sort(parts, {}, &Rect::x);
  std::set<int> rows{area.y};
  for (const Rect& part : parts) rows.insert(std::min(part.bottom(), area.bottom() - 1));
  return std::ranges::all_of(rows, [&](int y) {
    int covered = area.x;
    for (const Rect& part : parts) {
      if (part.y <= y && y < part.bottom() && part.x <= covered) covered = std::max(covered, part.right());
    }
    return covered >= area.right();
  });
}

SourcePtr mosaic_source(Size size, const TileIndex& index, std::vector<SourcePtr> tiles) {
  if (tiles.size() == 1) return tiles[0];
  return std::make_shared<Mosaic>(size, index, std::move(tiles));
}

}  // namespace normbake
