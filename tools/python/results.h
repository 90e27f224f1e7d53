#pragma once

// Where a bake's result goes. Nothing here needs the GIL.

#include <cstdlib>
#include <memory>

#include "normbake/array.h"

namespace normbake::python {

/// As NumPy spells it: "float32".
[[nodiscard]] std::string dtype_name(const NumberType& type);
/// (rows, columns), and the channels if there are several.
[[nodiscard]] std::vector<ptrdiff_t> shape_of(const ArrayFormat& format);

/// The caller's array as a target. Throws unless it has the result's format.
[[nodiscard]] ArrayTarget target_in(const ArrayView& out, const ArrayFormat& result);

/// Memory for a new array, which is not cleared.
class Result {
 public:
  [[nodiscard]] ArrayTarget allocate(const ArrayFormat& format);

  [[nodiscard]] const ArrayFormat& format() const { return format_; }
  [[nodiscard]] void* data() const { return data_.get(); }
  [[nodiscard]] ptrdiff_t bytes() const { return format_.size.height * Strides::packed(format_).row; }

 private:
  struct Free {
    void operator()(void* data) const { std::free(data); }
  };

  ArrayFormat format_;
  std::unique_ptr<void, Free> data_;
};

}  // namespace normbake::python
