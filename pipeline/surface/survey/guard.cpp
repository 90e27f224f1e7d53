#include "pipeline/surface/survey/guard.h"

namespace normbake {
namespace {

class GuardedReader final : public RowReader {
 public:
  GuardedReader(const Source& source, const std::vector<Expectation>& expectations, BlockCache& cache)
      : inner_(source.reader(cache)), expectations_(expectations) {
    for (const Expectation& expectation : expectations)
      watchers_.push_back(expectation.watched ? expectation.watched->reader(cache) : nullptr);
  }

  void read(int x, int y, std::span<double> out) override {
    inner_->read(x, y, out);
    for (size_t i = 0; i < expectations_.size(); ++i) {
      if (watchers_[i]) {
        watched_.resize(out.size());
        watchers_[i]->read(x, y, watched_);
      }
      if (!expectations_[i].range.contains(range_of(watchers_[i] ? watched_ : out)))
        std::rethrow_exception(expectations_[i].failure);
    }
  }

 private:
  std::unique_ptr<RowReader> inner_;
  const std::vector<Expectation>& expectations_;
  std::vector<std::unique_ptr<RowReader>> watchers_;
  std::vector<double> watched_;
};

class GuardedSource final : public Source {
 public:
  GuardedSource(SourcePtr inner, std::vector<Expectation> expectations)
      : Source(inner->size()), inner_(std::move(inner)), expectations_(std::move(expectations)) {}

  [[nodiscard]] std::unique_ptr<RowReader> reader(BlockCache& cache) const override {
    return std::make_unique<GuardedReader>(*inner_, expectations_, cache);
  }

  void visit_files(const Rect& area, const FileVisitor& visit) const override { inner_->visit_files(area, visit); }

 private:
  SourcePtr inner_;
  std::vector<Expectation> expectations_;
};

}  // namespace

SourcePtr guarded(SourcePtr source, std::vector<Expectation> expectations) {
  if (expectations.empty()) return source;
  return std::make_shared<GuardedSource>(std::move(source), std::move(expectations));
}

}  // namespace normbake
