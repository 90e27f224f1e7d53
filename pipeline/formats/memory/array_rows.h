#pragma once

#include <vector>

#include "core/samples.h"
#include "normbake/array.h"

namespace normbake {

/// What numbers of this type are read as. Nothing if there is no such type.
[[nodiscard]] std::optional<SampleType> sample_type_of(const NumberType& type);

/// Copies `area` into tightly packed rows of `sample_type_of` the array, in the machine's byte order.
void gather(const ArrayView& array, const Rect& area, std::byte* out);

/// Serves pieces of an array's rows as `gather` gives them: in place where they are like that already, and otherwise
/// from a copy of a few rows. It belongs to one thread.
class ArrayRows {
 public:
  explicit ArrayRows(const ArrayView& array);

  /// `count` pixels from (x, y) on. They are valid until the next call.
  [[nodiscard]] const std::byte* pixels(int x, int y, int count);

 private:
  const ArrayView& array_;
  size_t pixel_bytes_;  ///< as they are served
  bool is_in_place_;
  Rect held_;
  std::vector<std::byte> copy_;
};

}  // namespace normbake
