#pragma once

#include <vector>

#include "core/rows.h"

namespace normbake {

/// Makes rows narrower. Each pixel is the mean of the length that it covers.
class Narrowing {
 public:
  Narrowing(int from_width, int to_width);

  /// `in` is used up. Both may be read and written `kRowSlack` past their widths.
  void apply(float* in, float* out) const;

 private:
  int from_width_;
  int to_width_;
  int halvings_ = 0;            ///< which are quick, and come first
  int taps_ = 0;                ///< of the step that is left after them; 0 if none is
  std::vector<int32_t> first_;  ///< by pixel, the first that it covers
  Rows<float> shares_;          ///< by tap and pixel
};

/// The `Narrowing` to half the width, rounded down, but at least 1. `out` may be `in`.
void halve_row(const float* in, int width, float* out);

}  // namespace normbake
