#pragma once

#include <vector>

namespace normbake {

enum class Operator { central, sobel, scharr, prewitt, forward };

inline constexpr double kMaxBlur = 256;

/// One scale of detail: a Gaussian of `blur` pixels (sigma, 0 to `kMaxBlur`) and its share of the mean.
struct DetailLevel {
  double blur = 0;
  double weight = 1;
};

/// How slopes are taken from heights. Every stencil gives a plane's exact slope.
struct Stencil {
  Operator op = Operator::sobel;
  std::vector<DetailLevel> levels = {DetailLevel{}};
};

}  // namespace normbake
