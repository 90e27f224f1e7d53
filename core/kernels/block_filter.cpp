#include "core/kernels/block_filter.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/block_filter.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// One vector of each of eight outputs, from column `x`. Eight sums hide the adder's latency and fit in registers.
template <class T, class Tag>
HWY_INLINE void sum_terms(Tag tag, const typename LineMatrix<T>::Group& terms, T* const* inputs, T* const* outputs,
                          int x) {
  auto sum0 = hn::Zero(tag);
  auto sum1 = sum0;
  auto sum2 = sum0;
  auto sum3 = sum0;
  auto sum4 = sum0;
  auto sum5 = sum0;
  auto sum6 = sum0;
  auto sum7 = sum0;
  for (const auto& term : terms) {
    const auto input = hn::LoadU(tag, inputs[term.input] + x);
    sum0 = hn::Add(sum0, hn::Mul(input, hn::Set(tag, term.weights[0])));
    sum1 = hn::Add(sum1, hn::Mul(input, hn::Set(tag, term.weights[1])));
    sum2 = hn::Add(sum2, hn::Mul(input, hn::Set(tag, term.weights[2])));
    sum3 = hn::Add(sum3, hn::Mul(input, hn::Set(tag, term.weights[3])));
    sum4 = hn::Add(sum4, hn::Mul(input, hn::Set(tag, term.weights[4])));
    sum5 = hn::Add(sum5, hn::Mul(input, hn::Set(tag, term.weights[5])));
    sum6 = hn::Add(sum6, hn::Mul(input, hn::Set(tag, term.weights[6])));
    sum7 = hn::Add(sum7, hn::Mul(input, hn::Set(tag, term.weights[7])));
  }
  hn::StoreU(sum0, tag, outputs[0] + x);
  hn::StoreU(sum1, tag, outputs[1] + x);
  hn::StoreU(sum2, tag, outputs[2] + x);
  hn::StoreU(sum3, tag, outputs[3] + x);
  hn::StoreU(sum4, tag, outputs[4] + x);
  hn::StoreU(sum5, tag, outputs[5] + x);
  hn::StoreU(sum6, tag, outputs[6] + x);
  hn::StoreU(sum7, tag, outputs[7] + x);
}

template <class T>
HWY_INLINE void apply_groups(std::span<const typename LineMatrix<T>::Group> groups, Lines<T> inputs, Lines<T> outputs,
                             Columns columns) {
  const hn::CappedTag<T, kLineRun> tag;
  constexpr int kFetchAhead = 3 * 64 / sizeof(T);  // three cache lines
  for (int x = columns.begin; x < columns.end; x += lanes(tag)) {
    // The lines are too many for the CPU to follow by itself.
    if (x % kLineRun == 0 && x + kFetchAhead < columns.end) {
      for (const T* line : inputs) __builtin_prefetch(line + x + kFetchAhead, 0, 2);
    }
    for (size_t group = 0; group < groups.size(); ++group)
      sum_terms<T>(tag, groups[group], inputs.data(), &outputs[group * LineMatrix<T>::kOutputsTogether], x);
  }
}

void apply_to_floats(std::span<const LineMatrix<float>::Group> groups, Lines<float> inputs, Lines<float> outputs,
                     Columns columns) {
  apply_groups<float>(groups, inputs, outputs, columns);
}

void apply_to_doubles(std::span<const LineMatrix<double>::Group> groups, Lines<double> inputs, Lines<double> outputs,
                      Columns columns) {
  apply_groups<double>(groups, inputs, outputs, columns);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(apply_to_floats);
HWY_EXPORT(apply_to_doubles);

namespace {

using Nodes = std::array<double, kBlockNodes>;

/// Chebyshev's positions in a block, from which a polynomial strays least.
Nodes nodes_of(int block) {
  const double middle = (block - 1) / 2.0;
  Nodes nodes{};
  for (int i = 0; i < kBlockNodes; ++i)
    nodes[i] = middle - middle * std::cos(std::numbers::pi * (i + 0.5) / kBlockNodes);
  return nodes;
}

/// The weight of one node in the polynomial through all of them, at `position` (Lagrange's formula).
double node_weight(const Nodes& nodes, int node, int position) {
  double weight = 1;
  for (int other = 0; other < kBlockNodes; ++other) {
    if (other != node) weight *= (position - nodes[other]) / (nodes[node] - nodes[other]);
  }
  return weight;
}

/// A longer block has fewer nodes to couple, but a longer head and tail.
int block_for(double longest) {
  if (longest >= 128) return 64;
  if (longest >= 32) return 32;
  return kShortestBlock;
}

}  // namespace

template <class T>
LineMatrix<T>::LineMatrix(int outputs, int inputs, const std::function<double(int, int)>& weight) {
  for (int first = 0; first < outputs; first += kOutputsTogether) {
    Group& terms = groups_.emplace_back();
    for (int input = 0; input < inputs; ++input) {
      Term term{.input = input, .weights = {}};
      for (int i = 0; i < kOutputsTogether; ++i) term.weights[i] = static_cast<T>(weight(first + i, input));
      if (std::ranges::any_of(term.weights, [](T value) { return value != 0; })) terms.push_back(term);
    }
  }
}

template <class T>
void LineMatrix<T>::apply(Lines<T> inputs, Lines<T> outputs, Columns columns) const {
  if constexpr (std::is_same_v<T, float>) {
    HWY_DYNAMIC_DISPATCH(apply_to_floats)(groups_, inputs, outputs, columns);
  } else {
    HWY_DYNAMIC_DISPATCH(apply_to_doubles)(groups_, inputs, outputs, columns);
  }
}

BlockLayout BlockLayout::of(double longest_block, int smooth_radius, int radius) {
  const int block = block_for(longest_block);
  const int inputs = block + 2 * radius;
  const int smooth_for_every_output = 2 * smooth_radius + 2 - block;
  const int head = block - 1 + radius - smooth_radius;
  const int whole_blocks = longest_block >= block ? smooth_for_every_output / block : 0;
  const int tail = inputs - head - whole_blocks * block;
  return {.radius = radius, .block = block, .head = head, .whole_blocks = whole_blocks, .tail = tail};
}

template <class T>
BlockFilter<T>::BlockFilter(const BlockLayout& layout, const std::vector<double>& taps,
                            const std::function<double(double)>& curve) {
  // Positions count from the start of the output block.
  const Nodes nodes = nodes_of(layout.block);
  const int head_start = -layout.radius;
  const int whole_start = head_start + layout.head;
  const int tail_start = whole_start + layout.whole_blocks * layout.block;
  const auto tap = [&](int offset) { return std::abs(offset) < std::ssize(taps) ? taps[std::abs(offset)] : 0; };

  gather_ =
      LineMatrix<T>(kBlockNodes, layout.block, [&](int node, int line) { return node_weight(nodes, node, line); });
  couple_ = LineMatrix<T>(kBlockNodes, layout.whole_blocks * kBlockNodes, [&](int node, int input) {
    const int block_start = whole_start + input / kBlockNodes * layout.block;
    return curve(block_start + nodes[input % kBlockNodes] - nodes[node]);
  });
  const int ends = layout.head + layout.tail;
  const int node_lines = layout.whole_blocks > 0 ? kBlockNodes : 0;
  finish_ = LineMatrix<T>(layout.block, ends + node_lines, [&](int output, int input) {
    if (input < layout.head) return tap(head_start + input - output);
    if (input < ends) return tap(tail_start + (input - layout.head) - output);
    return node_weight(nodes, input - ends, output);
  });
}

template class LineMatrix<float>;
template class LineMatrix<double>;
template class BlockFilter<float>;
template class BlockFilter<double>;

}  // namespace normbake
#endif
