#include "core/mips/narrowing.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/mips/narrowing.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void halve(const float* in, int width, float* out) {
  const Floats f;
  const int half = width / 2;
  if (width == 1) out[0] = in[0];
  for (int i = 0; i < half; i += lanes(f), in += 2 * hn::Lanes(f)) {
    FloatVector first;
    FloatVector second;
    hn::LoadInterleaved2(f, in, first, second);
    auto mean = hn::Mul(hn::Add(first, second), hn::Set(f, 0.5F));
    if (width % 2 == 1) {
      // Pixel i covers (half - i)/half of its first source, all of the second and (i + 1)/half of the third.
      FloatVector third;
      hn::LoadInterleaved2(f, in + 1, second, third);
      const auto index = hn::Add(hn::Iota(f, 0), hn::Set(f, static_cast<float>(i)));
      const auto whole = hn::Set(f, static_cast<float>(half));
      const auto ends = dot(hn::Sub(whole, index), first, hn::Add(index, hn::Set(f, 1)), third);
      mean = hn::Div(hn::Add(ends, hn::Mul(whole, second)), hn::Set(f, static_cast<float>(width)));
    }
    hn::StoreU(mean, f, out + i);
  }
}

void gather_means(const float* in, const int32_t* first, const Rows<float>& shares, int taps, int width,
                  float* HWY_RESTRICT out) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    const auto indices = hn::LoadU(Ints(), first + i);
    auto sum = hn::Zero(f);
    for (int tap = 0; tap < taps; ++tap) {
      const auto value = hn::GatherIndex(f, in + tap, indices);
      sum = hn::Add(sum, hn::Mul(value, hn::LoadU(f, shares[tap] + i)));
    }
    hn::StoreU(sum, f, out + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(halve);
HWY_EXPORT(gather_means);

void halve_row(const float* in, int width, float* out) { HWY_DYNAMIC_DISPATCH(halve)(in, width, out); }

Narrowing::Narrowing(int from_width, int to_width) : from_width_(from_width), to_width_(to_width) {
  int64_t width = from_width;
  while (width > to_width && (width % (2 * int64_t{to_width}) == 0 || width / 2 == to_width)) {
    width /= 2;
    ++halvings_;
  }
  if (width == to_width) return;

  taps_ = static_cast<int>(std::min(width, divide_up<int64_t>(width, to_width) + 1));
  first_.resize(to_width + kRowSlack);
  shares_ = Rows<float>(to_width, taps_);
  // In units that make every border whole: a source pixel is `to_width` long, a target pixel `width`.
  for (int x = 0; x < to_width; ++x) {
    const int64_t begin = x * width;
    first_[x] = static_cast<int32_t>(std::min(begin / to_width, width - taps_));
    for (int tap = 0; tap < taps_; ++tap) {
      const int64_t source = (int64_t{first_[x]} + tap) * to_width;
      const int64_t covered = std::min(begin + width, source + to_width) - std::max(begin, source);
      shares_[tap][x] =
          static_cast<float>(static_cast<double>(std::max<int64_t>(covered, 0)) / static_cast<double>(width));
    }
  }
}

void Narrowing::apply(float* in, float* out) const {
  for (int step = 0; step < halvings_; ++step) {
    const bool is_last = step + 1 == halvings_ && taps_ == 0;
    halve_row(in, from_width_ >> step, is_last ? out : in);
  }
  if (taps_ > 0) HWY_DYNAMIC_DISPATCH(gather_means)(in, first_.data(), shares_, taps_, to_width_, out);
  if (from_width_ == to_width_) std::copy_n(in, to_width_, out);
}

}  // namespace normbake
#endif
