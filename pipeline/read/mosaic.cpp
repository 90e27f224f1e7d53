#include "pipeline/read/mosaic.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace normbake {
namespace {

class Mosaic final : public Source {
 public:
  Mosaic(Size size, std::vector<PlacedSource> tiles) : Source(size), tiles_(std::move(tiles)) {
    for (size_t i = 0; i < tiles_.size(); ++i) {
      const Rect& area = tiles_[i].area;
      largest_ = {std::max(largest_.width, area.width), std::max(largest_.height, area.height)};
      by_corner_[area.y].emplace(area.x, i);
    }
  }

  [[nodiscard]] std::unique_ptr<RowReader> reader(BlockCache& cache) const override;

  void visit_files(const Rect& area, const FileVisitor& visit) const override {
    for (const size_t index : tiles_in(area)) {
      const PlacedSource& placed = tiles_[index];
      placed.source->visit_files(area.clipped(placed.area).moved(-placed.area.x, -placed.area.y), visit);
    }
  }

  [[nodiscard]] const PlacedSource& tile(size_t index) const { return tiles_[index]; }

  /// In ascending order.
  [[nodiscard]] std::vector<size_t> tiles_in(const Rect& area) const {
    std::vector<size_t> found;
    for (auto row = by_corner_.upper_bound(area.y - largest_.height);
         row != by_corner_.end() && row->first < area.bottom(); ++row) {
      const auto& by_x = row->second;
      for (auto at = by_x.upper_bound(area.x - largest_.width); at != by_x.end() && at->first < area.right(); ++at) {
        if (!tiles_[at->second].area.clipped(area).empty()) found.push_back(at->second);
      }
    }
    std::ranges::sort(found);
    return found;
  }

 private:
  std::vector<PlacedSource> tiles_;
  Size largest_;
  std::map<int, std::multimap<int, size_t>> by_corner_;  ///< by top, then left
};

class MosaicReader final : public RowReader {
 public:
  MosaicReader(const Mosaic& mosaic, BlockCache& cache) : mosaic_(mosaic), cache_(cache) {}

  void read(int x, int y, std::span<double> out) override {
    std::erase_if(readers_, [&](const auto& entry) {
      const Rect& area = mosaic_.tile(entry.first).area;
      return y < area.y || y >= area.bottom();
    });
    const Rect line{x, y, static_cast<int>(out.size()), 1};
    size_t written = 0;
    for (const size_t index : mosaic_.tiles_in(line)) {
      const auto& [source, area] = mosaic_.tile(index);
      std::unique_ptr<RowReader>& reader = readers_[index];
      if (!reader) reader = source->reader(cache_);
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
  const Mosaic& mosaic_;
  BlockCache& cache_;
  std::map<size_t, std::unique_ptr<RowReader>> readers_;
  std::vector<double> beneath_;
};

std::unique_ptr<RowReader> Mosaic::reader(BlockCache& cache) const {
  return std::make_unique<MosaicReader>(*this, cache);
}

}  // namespace

SourcePtr mosaic_source(Size size, std::vector<PlacedSource> tiles) {
  return std::make_shared<Mosaic>(size, std::move(tiles));
}

}  // namespace normbake
