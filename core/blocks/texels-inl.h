// The block encoders give each lane one block, so that their searches have no branches. This brings texels into lanes.
#if defined(NORMBAKE_CORE_BLOCKS_TEXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NORMBAKE_CORE_BLOCKS_TEXELS_INL_H
#undef NORMBAKE_CORE_BLOCKS_TEXELS_INL_H
#else
#define NORMBAKE_CORE_BLOCKS_TEXELS_INL_H
#endif

#include "core/blocks/block.h"
#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {

inline constexpr size_t kMaxFloatLanes = kRowSlack / 4;

HWY_INLINE FloatVector clamped(FloatVector v, float lowest, float highest) {
  return hn::Min(hn::Max(v, hn::Set(Floats(), lowest)), hn::Set(Floats(), highest));
}

/// Calls `visit(index, values)` for the 16 texels, row by row, of a vector's worth of blocks from `first` on.
/// Lanes from `count` on hold 0.
template <class Visit>
HWY_INLINE void visit_texels(const BlockRows& rows, int first, int count, const Visit& visit) {
  const Floats f;
  const auto is_block = hn::FirstN(f, count);
  for (size_t row = 0; row < rows.size(); ++row) {
    FloatVector v0;
    FloatVector v1;
    FloatVector v2;
    FloatVector v3;
    hn::LoadInterleaved4(f, rows[row] + size_t{4} * first, v0, v1, v2, v3);
    visit(4 * row, hn::IfThenElseZero(is_block, v0));
    visit(4 * row + 1, hn::IfThenElseZero(is_block, v1));
    visit(4 * row + 2, hn::IfThenElseZero(is_block, v2));
    visit(4 * row + 3, hn::IfThenElseZero(is_block, v3));
  }
}

/// Encodes a row of blocks, as many at a time as `Tag` has lanes. Blocks lie `stride` bytes apart.
template <class Tag, auto EncodeLanes>
HWY_INLINE void encode_by_vectors(const BlockRows& rows, int blocks, std::byte* out, size_t stride) {
  for (int first = 0; first < blocks; first += lanes(Tag())) {
    EncodeLanes(rows, first, std::min(lanes(Tag()), blocks - first), out + first * stride, stride);
  }
}

}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
