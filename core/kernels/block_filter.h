#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "core/kernels/stretches.h"

namespace normbake {

/// Lines that are filtered side by side: the rows of an image, or its columns once transposed. They hold finite values.
template <class T>
using Lines = std::span<T* const>;

/// Lines are read and written in runs of this many values, so up to the next multiple of it.
inline constexpr int kLineRun = 16;

/// Makes each output line a weighted sum of input lines, added in their order. Zero weights are mostly skipped.
template <class T>
class LineMatrix {
 public:
  static constexpr int kOutputsTogether = 8;
  struct Term {
    int input;
    std::array<T, kOutputsTogether> weights;
  };
  using Group = std::vector<Term>;

  LineMatrix() = default;
  /// `outputs` is a multiple of `kOutputsTogether`.
  LineMatrix(int outputs, int inputs, const std::function<double(int output, int input)>& weight);

  /// An output line may also be an input, if no later output has a weight for it.
  void apply(Lines<T> inputs, Lines<T> outputs, Columns columns) const;

 private:
  std::vector<Group> groups_;
};

/// The samples that stand for a whole block.
inline constexpr int kBlockNodes = 8;
inline constexpr int kShortestBlock = 16;

/// In lines. Head, whole blocks and tail together run from `radius` before a block to `radius` after it.
struct BlockLayout {
  int radius;
  int block;
  int head;
  int whole_blocks;  ///< none for a narrow filter
  int tail;          ///< starts with the next block's last whole block, if there are any

  /// For a filter that is zero beyond `radius`. Up to `smooth_radius`, nodes can stand for `longest_block` lines.
  [[nodiscard]] static BlockLayout of(double longest_block, int smooth_radius, int radius);
  /// Where the block that holds `position` starts. The grid is fixed to the surface, so that all areas agree.
  /// An area may start at -1, for the curvature of a border.
  [[nodiscard]] int block_start(int position) const { return (position + block) / block * block - block; }
};

/// A symmetric filter along one axis, whose cost hardly depends on its radius.
///
/// Outputs are made a block at a time. The inputs of a block are a head, some whole blocks and a tail:
///
///     inputs    | head | whole | whole | whole | whole | whole | tail |
///     outputs                          | block |
///
/// Over the whole blocks a Gaussian is so smooth that `kBlockNodes` samples can stand for each: a block is gathered to
/// its nodes, the filter runs from nodes to nodes, and the outputs are interpolated. That is right to about 1e-7 of the
/// peak for a block as long as sigma. The filter's cut ends are not smooth, so the head and the tail, where they fall,
/// are weighed line by line. No output depends on an input beyond the radius.
template <class T>
class BlockFilter {
 public:
  /// `taps` is half of the filter. `curve` gives the same weights up to the smooth radius, and those between them.
  BlockFilter(const BlockLayout& layout, const std::vector<double>& taps, const std::function<double(double)>& curve);

  /// Reduces the lines of a whole block to `kBlockNodes` lines.
  void gather(Lines<T> block, Lines<T> nodes, Columns columns) const { gather_.apply(block, nodes, columns); }
  /// From the nodes of all the whole blocks, in order, to the `kBlockNodes` of the output block.
  void couple(Lines<T> whole_nodes, Lines<T> nodes, Columns columns) const {
    couple_.apply(whole_nodes, nodes, columns);
  }
  /// `lines` are the head, the tail and the output block's nodes. The outputs replace the first lines of the head.
  void finish(Lines<T> lines, Columns columns) const { finish_.apply(lines, lines, columns); }

 private:
  LineMatrix<T> gather_;
  LineMatrix<T> couple_;
  LineMatrix<T> finish_;
};

}  // namespace normbake
