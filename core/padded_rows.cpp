#include "core/padded_rows.h"

#include <algorithm>
#include <utility>

namespace normbake {
namespace {

int modulo(int value, int period) { return (value % period + period) % period; }

int wrap_period(int count, const AxisEdges& edges) { return std::max(1, edges.samples_on_ends ? count - 1 : count); }

void add_term(std::vector<EdgeTerm>& terms, const EdgeTerm& term) {
  for (EdgeTerm& known : terms) {
    if (known.index == term.index && known.half_turned == term.half_turned) {
      known.weight += term.weight;
      return;
    }
  }
  terms.push_back(term);
}

struct Run {
  int first;
  int count;
};

struct AxisReach {
  std::vector<Run> runs;
  bool crosses_pole = false;
};

/// The runs of samples that positions [begin, end) resolve to.
AxisReach reach_of(int begin, int end, int count, const AxisEdges& edges) {
  const int inside_begin = std::max(begin, 0);
  const int inside_end = std::min(end, count);
  AxisReach reach{{{inside_begin, inside_end - inside_begin}}};
  int far_begin = count;
  int far_end = 0;
  const auto visit = [&](int position) {
    for (const EdgeTerm& term : resolve_edge(position, count, edges)) {
      reach.crosses_pole |= term.half_turned;
      if (term.index >= inside_begin && term.index < inside_end) continue;
      far_begin = std::min(far_begin, term.index);
      far_end = std::max(far_end, term.index + 1);
    }
  };
  for (int position = begin; position < 0; ++position) visit(position);
  for (int position = count; position < end; ++position) visit(position);
  // Only a range that touches one end alone can need samples outside itself, so they lie on one side.
  if (far_begin < far_end) reach.runs.push_back({far_begin, far_end - far_begin});
  return reach;
}

}  // namespace

std::vector<EdgeTerm> resolve_edge(int index, int count, const AxisEdges& edges) {
  std::vector<EdgeTerm> terms;
  EdgeTerm rest{index};
  while (rest.index < 0 || rest.index >= count) {
    const bool before = rest.index < 0;
    const int end = before ? 0 : count - 1;
    const int about_end_sample = count == 1 ? 0 : 2 * end - rest.index;
    const int about_border = 2 * end - rest.index + (before ? -1 : 1);
    switch (before ? edges.first : edges.last) {
      case Edge::constant:
        return {};
      case Edge::clamp:
        rest.index = end;
        break;
      case Edge::wrap:
        rest.index = modulo(rest.index, wrap_period(count, edges));
        break;
      case Edge::mirror:
        rest.index = about_border;
        break;
      case Edge::pole:
        rest = {edges.samples_on_ends ? about_end_sample : about_border, rest.weight, !rest.half_turned};
        break;
      case Edge::extrapolate:
        add_term(terms, {end, 2 * rest.weight, rest.half_turned});
        rest = {about_end_sample, -rest.weight, rest.half_turned};
        break;
    }
  }
  add_term(terms, rest);
  std::erase_if(terms, [](const EdgeTerm& term) { return term.weight == 0; });
  return terms;
}

std::vector<Rect> areas_read(const Footprint& footprint, Size size, const Rect& area) {
  std::vector<Rect> areas;
  const auto add = [&](const Rect& padded) {
    const AxisReach rows = reach_of(padded.y, padded.bottom(), size.height, footprint.edges.y);
    const AxisReach columns = rows.crosses_pole ? AxisReach{{{0, size.width}}}
                                                : reach_of(padded.x, padded.right(), size.width, footprint.edges.x);
    for (const Run& y : rows.runs) {
      for (const Run& x : columns.runs) areas.push_back({x.first, y.first, x.count, y.count});
    }
  };
  if (footprint.corners) {
    add(area.grown(footprint.columns, footprint.rows));
  } else {
    add(area.grown(footprint.columns, 0));
    add(area.grown(0, footprint.rows));
  }
  return areas;
}

PaddedRows::PaddedRows(RowReader& surface, Size size, const Edges& edges, int first_column, int columns)
    : surface_(surface),
      size_(size),
      edges_(edges),
      first_column_(first_column),
      columns_(columns),
      inside_begin_(std::max(first_column, 0)),
      inside_end_(std::min(first_column + columns, size.width)) {
  const int end = first_column + columns;
  for (const auto& [from, to] : {std::pair{first_column, 0}, std::pair{size.width, end}}) {
    for (int column = from; column < to; ++column) {
      for (const EdgeTerm& term : resolve_edge(column, size.width, edges.x)) {
        column_terms_.push_back({column - first_column, term.index, term.weight});
      }
    }
  }
  const AxisReach reach = reach_of(first_column, end, size.width, edges.x);
  if (reach.runs.size() > 1) {
    far_begin_ = reach.runs[1].first;
    far_.resize(reach.runs[1].count);
  }
}

void PaddedRows::read(int y, double* out) {
  if (y >= 0 && y < size_.height) return read_surface_row(y, out);
  const std::vector<EdgeTerm> terms = resolve_edge(y, size_.height, edges_.y);
  std::fill_n(out, columns_, terms.empty() ? edges_.outside : 0.0);
  term_row_.resize(columns_);
  for (const EdgeTerm& term : terms) {
    if (term.half_turned) {
      read_half_turned_row(term.index, term_row_.data());
    } else {
      read_surface_row(term.index, term_row_.data());
    }
    for (int i = 0; i < columns_; ++i) out[i] += term.weight * term_row_[i];
  }
}

void PaddedRows::read_surface_row(int y, double* out) {
  double* inside = out + (inside_begin_ - first_column_);
  double* after = out + (inside_end_ - first_column_);
  surface_.read(inside_begin_, y, {inside, after});
  if (!far_.empty()) surface_.read(far_begin_, y, far_);
  std::fill(out, inside, edges_.x.first == Edge::constant ? edges_.outside : 0.0);
  std::fill(after, out + columns_, edges_.x.last == Edge::constant ? edges_.outside : 0.0);
  for (const ColumnTerm& term : column_terms_) {
    const bool served = term.source >= inside_begin_ && term.source < inside_end_;
    out[term.target] += term.weight * (served ? out[term.source - first_column_] : far_[term.source - far_begin_]);
  }
}

void PaddedRows::read_half_turned_row(int y, double* out) {
  std::vector<double> whole(size_.width);
  surface_.read(0, y, whole);
  // With an odd period, half a turn falls between two samples.
  const int period = wrap_period(size_.width, edges_.x);
  for (int i = 0; i < columns_; ++i) {
    const int column = first_column_ + i;
    out[i] = (whole[modulo(column + period / 2, period)] + whole[modulo(column + (period + 1) / 2, period)]) / 2;
  }
}

}  // namespace normbake
