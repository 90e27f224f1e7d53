#include "tools/python/results.h"

#include <fmt/ranges.h>
#include <sys/mman.h>

#include <array>

#include "normbake/text.h"

namespace normbake::python {
namespace {

std::string describe(const ArrayFormat& format) {
  return fmt::format("{} of shape ({})", dtype_name(format.type), fmt::join(shape_of(format), ", "));
}

}  // namespace

std::string dtype_name(const NumberType& type) {
  if (type.kind == NumberType::Kind::boolean) return "bool";
  constexpr std::array kKinds{"bool", "uint", "int", "float"};
  return fmt::format("{}{}{}", type.is_big_endian ? "big-endian " : "", kKinds.at(static_cast<size_t>(type.kind)),
                     8 * type.bytes);
}

std::vector<ptrdiff_t> shape_of(const ArrayFormat& format) {
  if (format.channels == 1) return {format.size.height, format.size.width};
  return {format.size.height, format.size.width, format.channels};
}

ArrayTarget target_in(const ArrayView& out, const ArrayFormat& result) {
  if (out.format != result) {
    throw Error(fmt::format("'out' is {}, and the result {}; give such an array, or another 'depth' or 'alpha'",
                            describe(out.format), describe(result)));
  }
  return {.data = const_cast<void*>(out.data), .strides = out.strides};
}

ArrayTarget Result::allocate(const ArrayFormat& format) {
  // In small pages, the first touch of a large result would take longer than its bake.
  constexpr ptrdiff_t kHugePage = 2 << 20;
  format_ = format;
  const bool is_large = bytes() >= 2 * kHugePage;
  const ptrdiff_t alignment = is_large ? kHugePage : 64;
  const ptrdiff_t rounded = divide_up(bytes(), alignment) * alignment;
  data_.reset(std::aligned_alloc(alignment, rounded));
  if (!data_) {
    throw Error(fmt::format("there is no memory for a result of {}; give a memory map as 'out', or bake pieces",
                            format_bytes(bytes())));
  }
  if (is_large) ::madvise(data(), rounded, MADV_HUGEPAGE);
  return {.data = data(), .strides = Strides::packed(format)};
}

}  // namespace normbake::python
