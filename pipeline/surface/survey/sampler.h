#pragma once

#include <functional>
#include <set>
#include <span>

#include "pipeline/surface/raster.h"

namespace normbake {

/// A few hundred stored pixels of one file.
struct Patch {
  const ImageFile& file;
  Size size;
  ByteSpan bytes;  ///< from the first pixel to the end of its block
  size_t row_bytes;
  bool is_uniform;  ///< all its pixels are the same

  /// Row by row. A uniform patch gives just one.
  [[nodiscard]] std::vector<double> values(const SampleRecipe& recipe) const;
};

/// How much of a surface a rule sees. Any look goes on until it has met that much evidence, or the surface ends.
enum class Look {
  glance,  ///< enough to show that a file is what it seems
  close,   ///< enough to refuse it, or to overrule its header
  whole,
};

/// A fixed, spread sample of a surface's files. What it decodes stays in the surface's cache, for the bake.
/// It passes over what cannot be decoded: that is for the bakes that need it to report.
class Sampler {
 public:
  /// Returns whether the patch held any evidence.
  using Examine = std::function<bool(const Patch&)>;

  /// Throws `TooLittleMemory` rather than decode a block that does not fit in `memory`.
  Sampler(const std::vector<Raster>& rasters, BlockCache& cache, uint64_t memory, Cancel cancel)
      : rasters_(rasters), cache_(cache), memory_(memory), cancel_(cancel) {}

  [[nodiscard]] const std::vector<Raster>& rasters() const { return rasters_; }
  /// The indices of the rasters that the verdict so far depends on.
  [[nodiscard]] const std::set<size_t>& consulted() const { return consulted_; }

  void consult_all() {
    for (size_t raster = 0; raster < rasters_.size(); ++raster) consulted_.insert(raster);
  }

  /// A file that decodes only from the top is sampled from there.
  void visit(Look look, const Examine& examine);
  /// The values of `area` in a raster, row by row. Empty if they cannot be decoded.
  [[nodiscard]] std::vector<double> read(size_t raster, const SampleRecipe& recipe, const Rect& area);
  /// Whether any raster has a value below `limit`. `recipe_for` may leave a file out. It uses all cores.
  [[nodiscard]] bool any_below(double limit,
                               const std::function<std::optional<SampleRecipe>(const ImageFile&)>& recipe_for);

 private:
  void require_memory(const ImageFile& file) const;
  void make_room(uint64_t bytes);
  /// These two return the number of patches with evidence, and stop at `wanted`.
  int64_t visit_file(size_t raster, int64_t wanted, const Examine& examine);
  int64_t visit_block(const ImageFile& file, int column, int row, int64_t wanted, const Examine& examine);

  const std::vector<Raster>& rasters_;
  BlockCache& cache_;
  uint64_t memory_;
  Cancel cancel_;
  std::set<size_t> consulted_;
  uint64_t decoded_bytes_ = 0;
};

/// The `step`th of `count` places, in an order that visits each once and whose every beginning is well spread.
class SpreadOrder {
 public:
  explicit SpreadOrder(int64_t count);

  [[nodiscard]] int64_t operator[](int64_t step) const { return (count_ / 2 + step * stride_) % count_; }

 private:
  int64_t count_;
  int64_t stride_;
};

}  // namespace normbake
