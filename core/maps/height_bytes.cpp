// Heights in metres as the three bytes that web maps read. A void is 0 m.
#include "core/maps/map.h"
#include "normbake/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/maps/height_bytes.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

#ifndef NORMBAKE_HEIGHT_BYTES_TYPES
#define NORMBAKE_HEIGHT_BYTES_TYPES
namespace normbake {
namespace {

/// A height is `(65536 R + 256 G + B - code_of_zero) / steps_in_metre`.
struct HeightCode {
  float steps_in_metre;
  int code_of_zero;
};

}  // namespace
}  // namespace normbake
#endif

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// Returns false if a height has no code.
bool split_heights(const PlaneRow& row, HeightCode coding, const Rows<float>& out) {
  const Floats f;
  const Ints d;
  constexpr int kLargestCode = 0xffffff;
  const float* heights = row.values(kHeightPlane);
  const std::array bytes{out[0], out[1], out[2]};
  const auto byte = hn::Set(d, 0xff);
  const auto beyond_any_code = hn::Set(f, 0x1p25F);
  auto misfits = hn::FirstN(d, 0);
  for (int i = 0, width = row.width(); i < width; i += lanes(f)) {
    const auto height = hn::LoadU(f, heights + i);
    const auto steps = hn::Mul(hn::IfThenZeroElse(hn::IsNaN(height), height), hn::Set(f, coding.steps_in_metre));
    const auto whole_steps = hn::NearestInt(hn::Min(hn::Max(steps, hn::Neg(beyond_any_code)), beyond_any_code));
    const auto code = hn::Add(whole_steps, hn::Set(d, coding.code_of_zero));
    const auto outside = hn::Or(hn::Lt(code, hn::Zero(d)), hn::Gt(code, hn::Set(d, kLargestCode)));
    misfits = hn::Or(misfits, hn::And(outside, hn::FirstN(d, width - i)));
    hn::StoreU(hn::ConvertTo(f, hn::ShiftRight<16>(code)), f, bytes[0] + i);
    hn::StoreU(hn::ConvertTo(f, hn::And(hn::ShiftRight<8>(code), byte)), f, bytes[1] + i);
    hn::StoreU(hn::ConvertTo(f, hn::And(code, byte)), f, bytes[2] + i);
  }
  return hn::AllFalse(d, misfits);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(split_heights);

namespace {

void make_terrarium(const PlaneRow& row, const MapSettings& /*settings*/, const Rows<float>& out) {
  if (!HWY_DYNAMIC_DISPATCH(split_heights)(row, {.steps_in_metre = 256, .code_of_zero = 32'768 * 256}, out))
    throw Error("a height lies beyond Terrarium's 32,768 m up or down; check the heights' unit and nodata");
}

void make_terrain_rgb(const PlaneRow& row, const MapSettings& /*settings*/, const Rows<float>& out) {
  if (!HWY_DYNAMIC_DISPATCH(split_heights)(row, {.steps_in_metre = 10, .code_of_zero = 10'000 * 10}, out))
    throw Error("a height lies outside Terrain-RGB's -10,000 to 1,667,721 m; Terrarium holds the deepest seas");
}

}  // namespace

Map terrarium_map() {
  return {.plane = kTerrariumPlane, .needs = {&kHeightPlane}, .make = make_terrarium, .is_ingredient = true};
}

Map terrain_rgb_map() {
  return {.plane = kTerrainRgbPlane, .needs = {&kHeightPlane}, .make = make_terrain_rgb, .is_ingredient = true};
}

}  // namespace normbake
#endif
