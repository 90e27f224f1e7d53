#pragma once

#include <vector>

#include "normbake/kernel.h"

namespace normbake {

/// One sample's part in a position beyond the border.
struct EdgeTerm {
  int index = 0;
  double weight = 1;
  bool half_turned = false;  ///< across a pole
};

/// The samples that make up position `index` on an axis of `count`. None for a constant edge.
/// This is the only place that knows the edge rules.
[[nodiscard]] std::vector<EdgeTerm> resolve_edge(int index, int count, const AxisEdges& edges);

/// The parts of a surface that a bake of `area` reads. They may overlap.
[[nodiscard]] std::vector<Rect> areas_read(const Footprint& footprint, Size size, const Rect& area);

/// A surface continued past its borders, so that kernels never meet one.
class PaddedRows {
 public:
  /// Serves columns [first_column, first_column + columns), which overlap the surface.
  PaddedRows(RowReader& surface, Size size, const Edges& edges, int first_column, int columns);

  /// Fills `out` with those columns of row `y`, which may be any row.
  void read(int y, double* out);

 private:
  struct ColumnTerm {
    int target;  ///< in the padded row
    int source;  ///< in the surface
    double weight;
  };

  void read_surface_row(int y, double* out);
  void read_half_turned_row(int y, double* out);

  RowReader& surface_;
  Size size_;
  Edges edges_;
  int first_column_;
  int columns_;
  int inside_begin_;
  int inside_end_;
  std::vector<ColumnTerm> column_terms_;
  int far_begin_ = 0;  ///< of the columns that the edges need from outside the served ones
  std::vector<double> far_;
  std::vector<double> term_row_;
};

}  // namespace normbake
