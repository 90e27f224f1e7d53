#include "pipeline/surface/clamped.h"

#include <algorithm>

namespace normbake {
namespace {

class ClampedReader final : public RowReader {
 public:
  ClampedReader(std::unique_ptr<RowReader> inner, const ValueRange& range) : inner_(std::move(inner)), range_(range) {}

  void read(int x, int y, std::span<double> out) override {
    inner_->read(x, y, out);
    const auto [low, high] = range_;
    for (double& value : out) value = std::min(std::max(value, low), high);  // in this order, NaN stays
  }

 private:
  std::unique_ptr<RowReader> inner_;
  ValueRange range_;
};

class ClampedSource final : public Source {
 public:
  ClampedSource(SourcePtr inner, const ValueRange& range)
      : Source(inner->size()), inner_(std::move(inner)), range_(range) {}

  [[nodiscard]] std::unique_ptr<RowReader> reader(BlockCache& cache) const override {
    return std::make_unique<ClampedReader>(inner_->reader(cache), range_);
  }
  void visit_files(const Rect& area, const FileVisitor& visit) const override { inner_->visit_files(area, visit); }
  void prefetch(BlockCache& cache, const Rect& area) const override { inner_->prefetch(cache, area); }
  [[nodiscard]] uint64_t block_bytes(const Rect& area) const override { return inner_->block_bytes(area); }
  [[nodiscard]] uint64_t reader_bytes(int width) const override { return inner_->reader_bytes(width); }

 private:
  SourcePtr inner_;
  ValueRange range_;
};

}  // namespace

SourcePtr clamped(SourcePtr source, const ValueRange& range) {
  return std::make_shared<ClampedSource>(std::move(source), range);
}

}  // namespace normbake
