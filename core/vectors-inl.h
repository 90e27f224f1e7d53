// What the Highway kernels share. Like every per-target header, it is included once for each target.
#if defined(NORMBAKE_CORE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NORMBAKE_CORE_VECTORS_INL_H
#undef NORMBAKE_CORE_VECTORS_INL_H
#else
#define NORMBAKE_CORE_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "normbake/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Four of these vectors fit in a row's slack.
using Floats = hn::CappedTag<float, kRowSlack / 4>;
using Ints = hn::RebindToSigned<Floats>;
using Doubles = hn::CappedTag<double, kRowSlack / 8>;
using FloatVector = hn::Vec<Floats>;

template <class Tag>
HWY_INLINE int lanes(Tag tag) {
  return static_cast<int>(hn::Lanes(tag));
}

/// a x + b y, rounded the same way on every target, which a fused multiply-add is not.
template <class V>
HWY_INLINE V dot(V a, V x, V b, V y) {
  return hn::Add(hn::Mul(a, x), hn::Mul(b, y));
}

/// Limits absurd slopes so that their squares stay finite. `v` holds no NaN.
template <class Tag>
HWY_INLINE hn::Vec<Tag> bounded(Tag tag, hn::Vec<Tag> v) {
  return hn::Min(hn::Max(v, hn::Set(tag, -1e18F)), hn::Set(tag, 1e18F));
}

/// Exact square root and division: the approximate ones differ between targets by many 16-bit codes.
HWY_INLINE FloatVector inverse_sqrt(FloatVector v) { return hn::Div(hn::Set(Floats(), 1), hn::Sqrt(v)); }

}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
