#pragma once

#include "pipeline/surface/placed_layer.h"

namespace normbake {

/// Gives a layer's values on the output grid, for one thread.
class LayerReader {
 public:
  /// An upper bound of its working memory.
  static constexpr uint64_t kBytes = 8 << 20;

  /// `source` is the layer's tiles as one image.
  LayerReader(const PlacedLayer& layer, const Source& source, BlockCache& cache)
      : layer_(layer), rows_(source.reader(cache)) {}

  /// Fills `values` with the pixels of `area`, row after row. Without `cover`, voids are NaN. With it, the two are
  /// those of a `Sheet`, and must be 0 before.
  void read(const Rect& area, std::span<double> values, std::span<float> cover = {});

 private:
  void copy(const Rect& area, std::span<double> values, std::span<float> cover);
  /// `values` and `cover` start at the piece's corner.
  void resample(const Cell& cell, const Rect& piece, PlaneView<double> values, PlaneView<float> cover);
  /// Fills `samples_`, and returns them without the slack.
  std::span<double> load(const Rect& area);

  const PlacedLayer& layer_;
  std::unique_ptr<RowReader> rows_;
  std::vector<double> samples_;
  std::vector<double> voids_;  ///< 1 for each sample that is one
  std::vector<double> unreduced_;
};

}  // namespace normbake
