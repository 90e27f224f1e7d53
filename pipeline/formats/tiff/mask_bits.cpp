#include "pipeline/formats/tiff/mask_bits.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/formats/tiff/mask_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void pack_bytes(const float* values, int bytes, float least, std::byte* HWY_RESTRICT out) {
  const hn::CappedTag<float, 8> f;
  const auto threshold = hn::Set(f, least);
  for (int byte = 0; byte < bytes; ++byte, values += 8) {
    unsigned bits = 0;
    for (size_t i = 0; i < 8; i += hn::Lanes(f)) {
      std::array<uint8_t, 8> stored{};  // with the first lane in the lowest bit
      hn::StoreMaskBits(f, hn::Ge(hn::Reverse(f, hn::LoadU(f, values + i)), threshold), stored.data());
      bits = bits << hn::Lanes(f) | stored[0];
    }
    out[byte] = static_cast<std::byte>(bits);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(pack_bytes);

void pack_mask_bits(const float* values, int width, float least, std::byte* out) {
  const int bytes = (width + 7) / 8;
  HWY_DYNAMIC_DISPATCH(pack_bytes)(values, bytes, least, out);
  out[bytes - 1] &= std::byte{0xff} << (8 * bytes - width);
}

}  // namespace normbake
#endif
