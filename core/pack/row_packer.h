#pragma once

#include <cstddef>
#include <string>

#include "core/pack/packing.h"
#include "normbake/error.h"

namespace normbake {

/// A packed row may be followed by this many bytes of garbage.
inline constexpr size_t kPackSlack = 256;

/// A value that the depth cannot hold.
class DoesNotFit : public Error {
 public:
  DoesNotFit(const Plane& plane, Depth depth);
};

/// Quantises rows of planes. Integers and halves are rounded to nearest.
class RowPacker {
 public:
  RowPacker(Packing packing, int max_width);

  /// `row` has the packing's planes. Throws `DoesNotFit`.
  void pack(const PlaneRow& row, std::byte* out) const;

 private:
  Packing packing_;
  Rows<float> zeros_;    ///< what constants are made from
  Rows<float> folded_;   ///< by component
  Rows<float> checked_;  ///< by channel
};

}  // namespace normbake
