#include "core/horizons/phased_rows.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/horizons/phased_rows.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// The even samples, then the odd ones.
void deal_in_two(const float* in, ptrdiff_t half, float* out) {
  const Floats f;
  ptrdiff_t i = 0;
  for (; i + lanes(f) <= half; i += lanes(f)) {
    FloatVector even;
    FloatVector odd;
    hn::LoadInterleaved2(f, in + 2 * i, even, odd);
    hn::StoreU(even, f, out + i);
    hn::StoreU(odd, f, out + half + i);
  }
  for (; i < half; ++i) {
    out[i] = in[2 * i];
    out[half + i] = in[2 * i + 1];
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(deal_in_two);

PhasedRows::PhasedRows(const Layout& layout)
    : layout_(layout), rows_(layout.extent.width, layout.kept), spare_(layout.extent.width, 1) {}

void PhasedRows::offer(int y, const float* samples) {
  if (y < layout_.extent.y || y >= layout_.extent.bottom()) return;
  // Dealing the whole row in two doubles its phases. The passes take turns with two rows, and the last fills the ring.
  for (int left = std::countr_zero(static_cast<unsigned>(layout_.phases)); left > 0; --left) {
    float* out = left % 2 == 1 ? rows_.ring(y) : spare_[0];
    HWY_DYNAMIC_DISPATCH(deal_in_two)(samples, layout_.extent.width / 2, out);
    samples = out;
  }
}

}  // namespace normbake
#endif
