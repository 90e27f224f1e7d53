#pragma once

#include <cstddef>

#include "core/pack/vector_format.h"
#include "core/rows.h"
#include "core/samples.h"

namespace normbake {

enum class SampleOrder {
  interleaved,             ///< RGBA RGBA ..., in the machine's byte order
  interleaved_big_endian,  ///< the same with 16-bit samples high byte first
  planes_reversed,         ///< the row's A, then its B, G and R
};

/// The samples of an output row.
struct Packing {
  VectorFormat vectors;
  Alpha alpha = Alpha::none;
  Depth depth = Depth::u16;
  int colors = 3;  ///< 2 or 3; a two-value encoding leaves the third 0
  SampleOrder order = SampleOrder::interleaved;
  ValueMap height;  ///< from `NormalRow::value` to what `Alpha::height` stores

  [[nodiscard]] int channels() const { return colors + (alpha == Alpha::none ? 0 : 1); }
  [[nodiscard]] int pixel_bytes() const { return channels() * depth_bytes(depth); }
};

/// A packed row may be followed by this many bytes of garbage.
inline constexpr size_t kPackSlack = 256;

/// Encodes and quantises rows of normals. Integers and halves are rounded to nearest.
class RowPacker {
 public:
  RowPacker(const Packing& packing, int max_width);

  /// Throws if a height does not fit the alpha channel.
  void pack(const NormalRow& row, std::byte* out) const;

 private:
  Packing packing_;
  Swizzle axes_;
  Rows<float> scratch_;
};

}  // namespace normbake
