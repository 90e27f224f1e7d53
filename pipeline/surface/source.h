#pragma once

#include <functional>
#include <memory>

#include "normbake/kernel.h"
#include "pipeline/surface/block_cache.h"

namespace normbake {

/// A surface of values that many threads read at once, each through a reader of its own.
class Source {
 public:
  using FileVisitor = std::function<void(const ImageFile& file, const Rect& stored_area)>;

  explicit Source(Size size) : size_(size) {}
  virtual ~Source() = default;

  [[nodiscard]] Size size() const { return size_; }
  /// Holds on to the blocks of the rows that it is reading, and to no others.
  [[nodiscard]] virtual std::unique_ptr<RowReader> reader(BlockCache& cache) const = 0;
  /// Visits the part of each file that `area` shows. `area` is not empty, and lies inside the surface.
  virtual void visit_files(const Rect& area, const FileVisitor& visit) const = 0;

  /// Calls `BlockCache::prefetch` for the files under `area`, which may reach past the surface.
  virtual void prefetch(BlockCache& cache, const Rect& area) const;
  /// The size of the decoded blocks under `area`, which may reach past the surface.
  [[nodiscard]] virtual uint64_t block_bytes(const Rect& area) const;
  /// The working memory of a reader of rows that wide, if it is worth counting.
  [[nodiscard]] virtual uint64_t reader_bytes(int /*width*/) const { return 0; }

 private:
  Size size_;
};

using SourcePtr = std::shared_ptr<const Source>;

/// One file's values, as stored.
[[nodiscard]] SourcePtr file_source(std::shared_ptr<const ImageFile> file, const SampleRecipe& recipe);

/// Transposes first, then reverses.
struct Orientation {
  bool transposed = false;
  bool columns_reversed = false;
  bool rows_reversed = false;

  [[nodiscard]] static Orientation of_tiff_tag(int tag);
  /// The rectangle that `area` of an image of `size` was before the reversals. Its own inverse.
  [[nodiscard]] Rect mirrored(const Rect& area, Size size) const;
  bool operator==(const Orientation&) const = default;
};

[[nodiscard]] SourcePtr oriented(SourcePtr source, Orientation orientation);

}  // namespace normbake
