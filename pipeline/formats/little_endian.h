#pragma once

#include <bit>

#include "pipeline/platform/bytes.h"

namespace normbake {

template <class Number>
void append_little_endian(Number number, Bytes& out) {
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(out.extend(sizeof number), &number, sizeof number);
}

}  // namespace normbake
