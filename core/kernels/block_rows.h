#pragma once

#include <optional>
#include <vector>

#include "core/kernels/slope_filter.h"

namespace normbake {

/// The slopes of one level of detail, made a block of rows at a time: down the columns, then along the rows. Between a
/// block's head and tail only nodes are kept; the head is read from the surface again.
///
/// `T` also chooses the part of each difference that is smoothed: see `plain_differences`.
template <class T>
class BlockRows {
 public:
  using Level = SlopeFilter::BlockLevel<T>;

  BlockRows(const SlopeFilter& filter, const Level& level, const SlopeSource& source);

  [[nodiscard]] static size_t scratch_bytes(const Level& level, const Footprint& footprint, int width);

  /// Adds the level's share of the area's next row, `y`, to `sums[0]` (right) and `sums[1]` (up).
  void add_share(int y, const Rows<T>& sums);
  /// That row lacks no part of a difference beyond the filter's `limits`, unless it lies above this one.
  [[nodiscard]] int clamped_until() const { return clamped_until_; }

 private:
  /// The differences in one direction, or their weights. Rows start `radius` columns left of the area.
  struct Plane {
    const BlockFilter<T>* down;
    const BlockFilter<T>* along_rows;
    Rows<T> storage;
    std::vector<T*> lines;        ///< as `BlockFilter::finish` takes them; the first become the finished rows
    std::vector<T*> whole_nodes;  ///< from the top
  };

  void add_planes();
  [[nodiscard]] bool weighted() const { return planes_.size() > 2; }
  void filter_block(int start);
  /// These two return false at nodata, if there are no planes for weights yet.
  [[nodiscard]] bool read_block(int start);
  [[nodiscard]] bool read_rows(int first_row, int count, int first_line);
  /// The first block of each tail becomes the last whole block.
  void gather_tails();
  [[nodiscard]] std::vector<Columns> stretches_of(const Rect& rows);
  /// Filters `kLineRun` rows in place. They then start at the area's first column.
  void filter_along(const BlockFilter<T>& filter, Lines<T> rows, Columns stretch);

  const Level& level_;
  BlockLayout layout_;
  std::array<float, 2> limits_;
  Rect area_;
  int span_;  ///< columns of differences
  HeightWindow heights_;
  std::vector<Plane> planes_;       ///< right and up; from the first nodata on, also their weights
  Rows<T> unused_weights_;          ///< until then
  std::optional<int> block_start_;  ///< of the finished rows
  int clamped_until_;
  Rows<T> transposed_;  ///< one row, of `kLineRun` values for each of `columns_` and `column_nodes_`
  std::vector<T*> columns_;
  std::vector<T*> column_nodes_;
};

}  // namespace normbake
