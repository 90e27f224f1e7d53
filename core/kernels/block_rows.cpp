#include "core/kernels/block_rows.h"

#include <algorithm>

#include "core/kernels/line_tools.h"

namespace normbake {
namespace {

constexpr int kDirections = 2;

int finish_lines(const BlockLayout& layout) { return layout.head + layout.tail + kBlockNodes; }

int plane_rows(const BlockLayout& layout) { return finish_lines(layout) + layout.whole_blocks * kBlockNodes; }

/// The area may start and end inside a block, and the transposition overruns.
int column_count(const BlockLayout& layout, int width) {
  return width + 2 * layout.radius + 2 * layout.block + kLineRun;
}

/// Those of the whole blocks, and of the output block.
int column_node_count(const BlockLayout& layout) { return (layout.whole_blocks + 1) * kBlockNodes; }

int transposed_lines(const BlockLayout& layout, int width) {
  return column_count(layout, width) + column_node_count(layout);
}

/// Drops the first block's nodes, and returns their lines as the last block's.
template <class T>
Lines<T> advance(std::span<T*> whole_nodes) {
  std::rotate(whole_nodes.begin(), whole_nodes.begin() + kBlockNodes, whole_nodes.end());
  return whole_nodes.last(kBlockNodes);
}

}  // namespace

template <class T>
BlockRows<T>::BlockRows(const SlopeFilter& filter, const Level& level, const SlopeSource& source)
    : level_(level),
      layout_(level.layout),
      limits_(filter.limits),
      area_(source.area),
      span_(area_.width + 2 * layout_.radius),
      heights_(source, level.extent, filter.forward),
      unused_weights_(span_, 1),
      clamped_until_(area_.y),
      transposed_(transposed_lines(layout_, area_.width) * kLineRun, 1) {
  const auto line = [&](ptrdiff_t index) { return transposed_[0] + index * kLineRun; };
  const int columns = column_count(layout_, area_.width);
  columns_.reserve(columns);
  for (int i = 0; i < columns; ++i) columns_.push_back(line(i));
  for (int i = 0; i < column_node_count(layout_); ++i) column_nodes_.push_back(line(columns + i));
  add_planes();
}

template <class T>
size_t BlockRows<T>::scratch_bytes(const Level& level, const Footprint& footprint, int width) {
  const BlockLayout& layout = level.layout;
  const int planes = 2 * kDirections;
  const size_t rows = Rows<T>::bytes(width + 2 * layout.radius, planes * plane_rows(layout) + 1);
  const size_t transposed = transposed_lines(layout, width) * (kLineRun * sizeof(T) + sizeof(T*));
  const size_t pointers = sizeof(T*) * 2 * (planes + 1) * plane_rows(layout);  // in growing vectors
  return rows + transposed + pointers + HeightWindow::scratch_bytes(footprint, level.extent, width);
}

template <class T>
void BlockRows<T>::add_planes() {
  const auto add = [&](const BlockFilter<T>& down, const BlockFilter<T>& along_rows) {
    Plane plane{.down = &down, .along_rows = &along_rows, .storage = Rows<T>(span_, plane_rows(layout_))};
    int row = 0;
    for (; row < finish_lines(layout_); ++row) plane.lines.push_back(plane.storage[row]);
    for (; row < plane_rows(layout_); ++row) plane.whole_nodes.push_back(plane.storage[row]);
    planes_.push_back(std::move(plane));
  };
  add(level_.across, level_.along);
  add(level_.along, level_.across);
}

template <class T>
void BlockRows<T>::add_share(int y, const Rows<T>& sums) {
  const int start = layout_.block_start(y);
  if (block_start_ != start) filter_block(start);
  for (int i = 0; i < kDirections; ++i) {
    const T* weights = weighted() ? planes_[kDirections + i].lines[y - start] : nullptr;
    add_weighted(planes_[i].lines[y - start], weights, level_.share, area_.width, sums[i]);
  }
}

template <class T>
void BlockRows<T>::filter_block(int start) {
  while (!read_block(start)) {
    add_planes();
    block_start_.reset();
  }
  block_start_ = start;
  const Rect rows = Rect{area_.x, start, area_.width, layout_.block}.clipped(area_);
  const int first_run = (rows.y - start) / kLineRun * kLineRun;
  for (const Columns stretch : stretches_of(rows)) {
    const Columns with_halo{.begin = stretch.begin, .end = stretch.end + 2 * layout_.radius};
    for (const Plane& plane : planes_) {
      const Lines<T> lines = plane.lines;
      plane.down->couple(plane.whole_nodes, lines.last(kBlockNodes), with_halo);
      plane.down->finish(lines, with_halo);
      for (int row = first_run; start + row < rows.bottom(); row += kLineRun)
        filter_along(*plane.along_rows, lines.subspan(row, kLineRun), stretch);
    }
  }
}

template <class T>
bool BlockRows<T>::read_block(int start) {
  const int head_start = start - layout_.radius;
  const int whole_start = head_start + layout_.head;
  const int tail_start = whole_start + layout_.whole_blocks * layout_.block;
  if (!read_rows(head_start, layout_.head, 0)) return false;
  if (block_start_ == start - layout_.block) {
    gather_tails();
  } else {
    for (int y = whole_start; y < tail_start; y += layout_.block) {
      if (!read_rows(y, layout_.block, layout_.head)) return false;
      gather_tails();
    }
  }
  return read_rows(tail_start, layout_.tail, layout_.head);
}

template <class T>
bool BlockRows<T>::read_rows(int first_row, int count, int first_line) {
  // Rows beyond the area's radius have weight 0 in all of its rows, so their lines may hold anything finite.
  const Rect needed = area_.grown(0, layout_.radius);
  const int end = std::min(first_row + count, needed.bottom());
  for (int y = std::max(first_row, needed.y); y < end; ++y) {
    const int line = first_line + y - first_row;
    const std::array<DifferenceLine, kDirections> heights = heights_.lines_at(y);
    for (int i = 0; i < kDirections; ++i) {
      T* out = planes_[i].lines[line];
      if (!weighted() && plain_differences(heights[i], limits_[i], span_, out)) continue;
      T* weights = weighted() ? planes_[kDirections + i].lines[line] : unused_weights_[0];
      const Irregularities found = irregular_differences(heights[i], limits_[i], span_, out, weights);
      if (found.holes && !weighted()) return false;
      if (found.clamped) clamped_until_ = std::max(clamped_until_, y + layout_.radius + 1);
    }
  }
  return true;
}

template <class T>
void BlockRows<T>::gather_tails() {
  if (layout_.whole_blocks == 0) return;
  for (Plane& plane : planes_) {
    const Lines<T> block = Lines<T>(plane.lines).subspan(layout_.head, layout_.block);
    plane.down->gather(block, advance<T>(plane.whole_nodes), {.begin = 0, .end = span_});
  }
}

template <class T>
std::vector<Columns> BlockRows<T>::stretches_of(const Rect& rows) {
  if (!weighted()) return {{.begin = 0, .end = area_.width}};
  std::vector<bool> has_data(divide_up(area_.width, kRowSlack));
  for (int y = rows.y; y < rows.bottom(); ++y) {
    const double* heights = heights_.lines_at(y)[1].centre + layout_.radius;
    for (int x = 0; x < area_.width; x += kRowSlack) {
      if (!has_data[x / kRowSlack]) has_data[x / kRowSlack] = any_height(heights + x);
    }
  }
  // Filtering is done in place, so not even the overruns of two stretches may meet.
  const int gap = 2 * layout_.radius + kLineRun;
  return stretches_with_data(area_.width, gap, [&](int x) -> bool { return has_data[x / kRowSlack]; });
}

template <class T>
void BlockRows<T>::filter_along(const BlockFilter<T>& filter, Lines<T> rows, Columns stretch) {
  // Column 0 starts the head of the stretch's first block. Each block's outputs replace the start of its head.
  const int first_x = area_.x + stretch.begin;
  const int lead = first_x - layout_.block_start(first_x);
  const int width = stretch.end - stretch.begin;
  T* const in_rows = rows[0] + stretch.begin;
  const ptrdiff_t stride = rows[1] - rows[0];
  transpose({in_rows, stride}, kLineRun, width + 2 * layout_.radius, Strided<T>{columns_[lead], kLineRun});

  const Lines<T> columns = columns_;
  const Lines<T> output_nodes = Lines<T>(column_nodes_).first(kBlockNodes);
  const std::span<T*> whole_nodes = std::span(column_nodes_).subspan(kBlockNodes);
  const Columns run{.begin = 0, .end = kLineRun};
  std::vector<T*> lines(finish_lines(layout_));
  std::ranges::copy(output_nodes, lines.end() - kBlockNodes);
  int next_whole = layout_.head;
  for (int head_start = 0; head_start < lead + width; head_start += layout_.block) {
    const int tail_start = head_start + layout_.head + layout_.whole_blocks * layout_.block;
    if (!whole_nodes.empty()) {
      for (; next_whole < tail_start; next_whole += layout_.block)
        filter.gather(columns.subspan(next_whole, layout_.block), advance(whole_nodes), run);
      filter.couple(whole_nodes, output_nodes, run);
    }
    std::ranges::copy(columns.subspan(head_start, layout_.head), lines.begin());
    std::ranges::copy(columns.subspan(tail_start, layout_.tail), lines.begin() + layout_.head);
    filter.finish(lines, run);
  }
  transpose({columns_[lead], kLineRun}, width, kLineRun, Strided<T>{in_rows, stride});
}

template class BlockRows<float>;
template class BlockRows<double>;

}  // namespace normbake
