#include "pipeline/surface/views.h"

namespace normbake {
namespace {

/// A window of another source, with its values in a range.
class View final : public Source {
 public:
  View(SourcePtr whole, const Rect& window, const std::optional<ValueRange>& range)
      : Source(window.size()), whole_(std::move(whole)), window_(window), range_(range) {}

  [[nodiscard]] std::unique_ptr<RowReader> reader(BlockCache& cache) const override {
    return std::make_unique<Reader>(*this, whole_->reader(cache));
  }
  void visit_files(const Rect& area, const FileVisitor& visit) const override {
    whole_->visit_files(in_whole(area), visit);
  }
  void prefetch(BlockCache& cache, const Rect& area) const override { whole_->prefetch(cache, in_whole(area)); }
  [[nodiscard]] uint64_t block_bytes(const Rect& area) const override { return whole_->block_bytes(in_whole(area)); }
  [[nodiscard]] uint64_t reader_bytes(int width) const override { return whole_->reader_bytes(width); }

 private:
  class Reader final : public RowReader {
   public:
    Reader(const View& view, std::unique_ptr<RowReader> whole) : view_(view), whole_(std::move(whole)) {}

    void read(int x, int y, std::span<double> out) override {
      whole_->read(x + view_.window_.x, y + view_.window_.y, out);
      if (!view_.range_) return;
      const auto [low, high] = *view_.range_;
      for (double& value : out) value = std::min(std::max(value, low), high);  // which keeps NaN
    }

   private:
    const View& view_;
    std::unique_ptr<RowReader> whole_;
  };

  [[nodiscard]] Rect in_whole(const Rect& area) const { return area.moved(window_.x, window_.y); }

  SourcePtr whole_;
  Rect window_;
  std::optional<ValueRange> range_;
};

/// Reads the whole through a reader of its window.
class WholeReader final : public RowReader {
 public:
  WholeReader(RowReader& inner, const Rect& window) : inner_(inner), window_(window) {}

  void read(int x, int y, std::span<double> out) override { inner_.read(x - window_.x, y - window_.y, out); }

 private:
  RowReader& inner_;
  Rect window_;
};

class CroppedKernel final : public Kernel {
 public:
  CroppedKernel(std::unique_ptr<Kernel> whole, const Rect& window)
      : Kernel(window.size()), whole_(std::move(whole)), window_(window) {}

  [[nodiscard]] Footprint footprint(const Rect& area) const override { return whole_->footprint(in_whole(area)); }
  [[nodiscard]] size_t scratch_bytes(const Rect& area) const override { return whole_->scratch_bytes(in_whole(area)); }
  [[nodiscard]] std::string warning() const override { return whole_->warning(); }

  void bake(RowReader& surface, const Rect& area, const RowSink& sink) const override {
    WholeReader whole(surface, window_);
    whole_->bake(whole, in_whole(area), [&](int y, const NormalRow& row) { sink(y - window_.y, row); });
  }

 private:
  [[nodiscard]] Rect in_whole(const Rect& area) const { return area.moved(window_.x, window_.y); }

  std::unique_ptr<Kernel> whole_;
  Rect window_;
};

}  // namespace

SourcePtr clamped(SourcePtr source, const ValueRange& range) {
  const Rect all = Rect::of(source->size());
  return std::make_shared<View>(std::move(source), all, range);
}

SourcePtr cropped(SourcePtr source, const Rect& window) {
  if (window == Rect::of(source->size())) return source;
  return std::make_shared<View>(std::move(source), window, std::nullopt);
}

std::unique_ptr<Kernel> cropped(std::unique_ptr<Kernel> kernel, const Rect& window) {
  if (window == Rect::of(kernel->size())) return kernel;
  return std::make_unique<CroppedKernel>(std::move(kernel), window);
}

}  // namespace normbake
