#include "core/kernels/line_tools.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/line_tools.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE void transpose_plainly(Strided<const T> in, int lines, int length, Strided<T> out) {
  for (int i = 0; i < length; ++i) {
    for (int line = 0; line < lines; ++line) out.first[i * out.stride + line] = in.first[line * in.stride + i];
  }
}

HWY_INLINE void transpose_4x4(Strided<const float> in, Strided<float> out) {
#if HWY_TARGET == HWY_SCALAR
  transpose_plainly(in, 4, 4, out);
#else
  const hn::Full128<float> f;
  const auto a = hn::LoadU(f, in.first);
  const auto b = hn::LoadU(f, in.first + in.stride);
  const auto c = hn::LoadU(f, in.first + 2 * in.stride);
  const auto d = hn::LoadU(f, in.first + 3 * in.stride);
  const auto ac_low = hn::InterleaveLower(f, a, c);
  const auto bd_low = hn::InterleaveLower(f, b, d);
  const auto ac_high = hn::InterleaveUpper(f, a, c);
  const auto bd_high = hn::InterleaveUpper(f, b, d);
  hn::StoreU(hn::InterleaveLower(f, ac_low, bd_low), f, out.first);
  hn::StoreU(hn::InterleaveUpper(f, ac_low, bd_low), f, out.first + out.stride);
  hn::StoreU(hn::InterleaveLower(f, ac_high, bd_high), f, out.first + 2 * out.stride);
  hn::StoreU(hn::InterleaveUpper(f, ac_high, bd_high), f, out.first + 3 * out.stride);
#endif
}

void transpose_floats(Strided<const float> in, int lines, int length, Strided<float> out) {
  const auto square = [&](int line, int i) HWY_ATTR {
    transpose_4x4({in.first + line * in.stride + i, in.stride}, {out.first + i * out.stride + line, out.stride});
  };
  // The short side is the inner loop, so that memory is passed over once.
  if (lines < length) {
    for (int i = 0; i < length; i += 4) {
      for (int line = 0; line < lines; line += 4) square(line, i);
    }
  } else {
    for (int line = 0; line < lines; line += 4) {
      for (int i = 0; i < length; i += 4) square(line, i);
    }
  }
}

void transpose_doubles(Strided<const double> in, int lines, int length, Strided<double> out) {
  transpose_plainly(in, lines, length, out);
}

/// Away from nodata a weight is 1 but for the filter's error, which is less than `tolerance`: up to 1.5e-6 in float
/// and 1e-9 in double. An area without nodata does not divide by it, so no area may.
template <class Tag, class T>
HWY_INLINE void add_weighted(Tag tag, T tolerance, const T* slopes, const T* weights, T share, int count,
                             T* HWY_RESTRICT sums) {
  for (int i = 0; i < count; i += lanes(tag)) {
    auto slope = hn::LoadU(tag, slopes + i);
    if (weights != nullptr) {
      const auto weight = hn::LoadU(tag, weights + i);
      const auto restored = hn::IfThenElseZero(hn::Gt(weight, hn::Zero(tag)), hn::Div(slope, weight));
      slope = hn::IfThenElse(hn::Gt(weight, hn::Set(tag, 1 - tolerance)), slope, restored);
    }
    hn::StoreU(hn::Add(hn::LoadU(tag, sums + i), hn::Mul(hn::Set(tag, share), slope)), tag, sums + i);
  }
}

void add_floats(const float* slopes, const float* weights, float share, int count, float* sums) {
  add_weighted(Floats(), 5e-6F, slopes, weights, share, count, sums);
}

void add_doubles(const double* slopes, const double* weights, double share, int count, double* sums) {
  add_weighted(Doubles(), 1e-7, slopes, weights, share, count, sums);
}

bool find_height(const double* heights) {
  const Doubles d;
  auto holes = hn::FirstN(d, kRowSlack);
  for (int i = 0; i < kRowSlack; i += lanes(d)) holes = hn::And(holes, hn::IsNaN(hn::LoadU(d, heights + i)));
  return !hn::AllTrue(d, holes);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(transpose_floats);
HWY_EXPORT(transpose_doubles);
HWY_EXPORT(add_floats);
HWY_EXPORT(add_doubles);
HWY_EXPORT(find_height);

void transpose(Strided<const float> in, int lines, int length, Strided<float> out) {
  HWY_DYNAMIC_DISPATCH(transpose_floats)(in, lines, length, out);
}

void transpose(Strided<const double> in, int lines, int length, Strided<double> out) {
  HWY_DYNAMIC_DISPATCH(transpose_doubles)(in, lines, length, out);
}

void add_weighted(const float* slopes, const float* weights, float share, int count, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_floats)(slopes, weights, share, count, sums);
}

void add_weighted(const double* slopes, const double* weights, double share, int count, double* sums) {
  HWY_DYNAMIC_DISPATCH(add_doubles)(slopes, weights, share, count, sums);
}

bool any_height(const double* heights) { return HWY_DYNAMIC_DISPATCH(find_height)(heights); }

}  // namespace normbake
#endif
