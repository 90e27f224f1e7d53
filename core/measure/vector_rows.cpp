// Plain loops, compiled once for each SIMD target. They have no branches, so that the compiler vectorises them.
#include "core/measure/vector_rows.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/samples.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/measure/vector_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

struct Vector {
  double x;
  double y;
  double z;
};

HWY_INLINE Vector vector_at(const VectorRow& row, size_t i) { return {row.xyz[0][i], row.xyz[1][i], row.xyz[2][i]}; }

HWY_INLINE double dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE double one_if(bool condition) { return condition ? 1 : 0; }

HWY_INLINE double zero_if_missing(double value) { return std::isfinite(value) ? value : 0; }

/// Column `i` is added to partial sum `i % kPartialSums`. That fixes the order of the additions for any vector width.
constexpr size_t kPartialSums = 64;
using PartialSums = std::array<double, kPartialSums>;

template <class T>
HWY_INLINE double total(const std::array<T, kPartialSums>& sums) {
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// Calls `add(column, index of its partial sum)`.
template <class Add>
HWY_INLINE void for_each_column(size_t width, const Add& add) {
  for (size_t start = 0; start < width; start += kPartialSums) {
    const size_t count = std::min(kPartialSums, width - start);
    for (size_t part = 0; part < count; ++part) add(start + part, part);
  }
}

LengthSums lengths_of_row(const VectorRow& row) {
  PartialSums pixels{};
  PartialSums lengths{};
  PartialSums of_unit_length{};
  PartialSums x{};
  PartialSums y{};
  PartialSums facing_away{};
  PartialSums grey{};
  for_each_column(row.mask.size(), [&](size_t i, size_t part) {
    const Vector v = vector_at(row, i);
    const double length = std::sqrt(dot(v, v));
    const double shown = one_if(row.mask[i] > 0);
    const double counted = shown * one_if(!std::isnan(length));
    const double spread = std::abs(v.x - v.y) + std::abs(v.y - v.z);
    pixels[part] += shown;
    lengths[part] += counted * zero_if_missing(length);
    of_unit_length[part] += counted * one_if(std::abs(length - 1) < 0.1);
    x[part] += counted * zero_if_missing(v.x);
    y[part] += counted * zero_if_missing(v.y);
    facing_away[part] += counted * one_if(v.z < -0.01);
    grey[part] += counted * one_if(spread == 0);
  });
  return {.pixels = total(pixels),
          .length = total(lengths),
          .of_unit_length = total(of_unit_length),
          .x = total(x),
          .y = total(y),
          .facing_away = total(facing_away),
          .grey = total(grey)};
}

void slopes_of_row(const VectorRow& row, double* HWY_RESTRICT x, double* HWY_RESTRICT y) {
  constexpr double kLeastZ = 0.2;
  for (size_t i = 0; i < row.mask.size(); ++i) {
    const Vector v = vector_at(row, i);
    const double z = row.mask[i] > 0 ? v.z : 0;
    const double inverse_z = z > kLeastZ ? 1 / z : kNodata;
    x[i] = v.x * inverse_z;
    y[i] = v.y * inverse_z;
  }
}

CurlSums curl_of_rows(const SlopeRow& above, const SlopeRow& below) {
  PartialSums ab{};
  PartialSums aa{};
  PartialSums bb{};
  PartialSums ab_squared{};
  for_each_column(above.x.size() - 1, [&](size_t i, size_t part) {
    // Paired so that a map with relief along one axis gives exactly 0.
    const double upwards = (above.x[i] - below.x[i]) + (above.x[i + 1] - below.x[i + 1]);
    const double rightwards = (above.y[i + 1] - above.y[i]) + (below.y[i + 1] - below.y[i]);
    const bool is_known = std::isfinite(upwards + rightwards);
    const double a = is_known ? upwards : 0;
    const double b = is_known ? rightwards : 0;
    // Lossy formats spoil the sharpest edges, so those must not outvote the rest.
    const double weight = 1 / (1 + 16 * (a * a + b * b));
    const double product = weight * a * b;
    ab[part] += product;
    aa[part] += weight * a * a;
    bb[part] += weight * b * b;
    ab_squared[part] += product * product;
  });
  return {.ab = total(ab), .aa = total(aa), .bb = total(bb), .ab_squared = total(ab_squared)};
}

HWY_INLINE double steps(const Vector& a, const Vector& b) {
  return step_between(a.x, b.x) + step_between(a.y, b.y) + step_between(a.z, b.z);
}

double steps_between_rows(const VectorRow& above, const VectorRow& below) {
  PartialSums sums{};
  for_each_column(above.mask.size(),
                  [&](size_t i, size_t part) { sums[part] += steps(vector_at(above, i), vector_at(below, i)); });
  return total(sums);
}

void steps_along_row(const VectorRow& row, double* HWY_RESTRICT columns) {
  for (size_t i = 1; i < row.mask.size(); ++i) columns[i] += steps(vector_at(row, i - 1), vector_at(row, i));
}

constexpr double kTanOfEighthPi = std::numbers::sqrt2 - 1;

/// In degrees, by Taylor's series. Up to `kTanOfEighthPi` a double is within a fiftieth of a float's precision, and
/// a float within 0.0003 degrees.
template <class T>
HWY_INLINE T small_arctangent(T tangent) {
  constexpr int kLastPower = std::is_same_v<T, double> ? 19 : 9;
  T series = 0;
#pragma GCC unroll 10
  for (int power = kLastPower; power >= 1; power -= 2) series = 1 / static_cast<T>(power) - tangent * tangent * series;
  return 180 / std::numbers::pi_v<T> * tangent * series;
}

/// `atan2` in degrees, for a sine that is not negative. NaN if both are 0.
template <class T>
HWY_INLINE T angle_of(T sine, T cosine) {
  const bool is_steep = sine > std::abs(cosine);
  const T rise = is_steep ? std::abs(cosine) : sine;
  const T run = is_steep ? sine : std::abs(cosine);
  // Nearer to the diagonal than to an axis, the series starts from the diagonal.
  const bool is_diagonal = rise > static_cast<T>(kTanOfEighthPi) * run;
  const T turned_rise = is_diagonal ? rise - run : rise;
  const T turned_run = is_diagonal ? rise + run : run;
  const T from_axis = (is_diagonal ? T{45} : T{0}) + small_arctangent(turned_rise / turned_run);
  const T acute = is_steep ? 90 - from_axis : from_axis;
  return cosine < 0 ? 180 - acute : acute;
}

/// In floats, which are twice as quick. A partial sum has too few terms to lose much.
TiltSums tilts_of_row(const VectorRow& row) {
  std::array<float, kPartialSums> degrees{};
  std::array<float, kPartialSums> masks{};
  for_each_column(row.mask.size(), [&](size_t i, size_t part) {
    const auto x = static_cast<float>(row.xyz[0][i]);
    const auto y = static_cast<float>(row.xyz[1][i]);
    const auto mask = static_cast<float>(row.mask[i]);
    const float weighted = mask * angle_of(std::sqrt(x * x + y * y), static_cast<float>(row.xyz[2][i]));
    const bool counts = weighted >= 0;  // NaN does not
    degrees[part] += counts ? weighted : 0;
    masks[part] += counts ? mask : 0;
  });
  return {.degrees = total(degrees), .mask = total(masks)};
}

void turn_to_local_frame(const Meridians& meridians, double latitude, double* HWY_RESTRICT x, double* HWY_RESTRICT y,
                         double* HWY_RESTRICT z) {
  const double sine = std::sin(latitude);
  const double cosine = std::cos(latitude);
  for (size_t i = 0; i < meridians.sines.size(); ++i) {
    const double from_axis = x[i] * meridians.cosines[i] + y[i] * meridians.sines[i];
    x[i] = y[i] * meridians.cosines[i] - x[i] * meridians.sines[i];
    y[i] = z[i] * cosine - from_axis * sine;
    z[i] = z[i] * sine + from_axis * cosine;
  }
}

void angles_between_rows(const VectorRow& first, const VectorRow& second, float* HWY_RESTRICT angles) {
  for (size_t i = 0; i < first.mask.size(); ++i) {
    const Vector a = vector_at(first, i);
    const Vector b = vector_at(second, i);
    const Vector normal = cross(a, b);
    const double angle = angle_of(std::sqrt(dot(normal, normal)), dot(a, b));
    const double a_is_vector = one_if(dot(a, a) > 0);
    const double b_is_vector = one_if(dot(b, b) > 0);
    angles[i] = static_cast<float>(std::isnan(angle) ? 180 * std::abs(a_is_vector - b_is_vector) : angle);
  }
}

void shading_of_row(const VectorRow& row, ShadingColumns& columns) {
#ifndef __clang__
#pragma GCC ivdep  // no two of the sums overlap
#endif
  for (size_t i = 0; i < row.mask.size(); ++i) {
    const auto x = static_cast<float>(row.xyz[0][i]);
    const auto y = static_cast<float>(row.xyz[1][i]);
    const auto z = static_cast<float>(row.xyz[2][i]);
    const auto mask = static_cast<float>(row.mask[i]);
    const float length = std::sqrt(x * x + y * y + z * z);
    const bool is_shown = length * mask > 0;
    const float weight = is_shown ? mask : 0;
    const float tilted = x * x + y * y > 1e-3F ? weight : 0;
    const float facing_light = (0.55F * (y - x) + 0.63F * z) / length;  // from the top left, 39 degrees up
    columns.light[i] += facing_light > 0 ? weight * facing_light : 0;
    columns.x[i] += is_shown ? mask * x : 0;
    columns.y[i] += is_shown ? mask * y : 0;
    columns.mask[i] += weight;
    columns.tilted[i] += tilted;
    columns.out_of_plane[i] += std::abs(z) > 0.15F ? tilted : 0;
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(lengths_of_row);
HWY_EXPORT(tilts_of_row);
HWY_EXPORT(turn_to_local_frame);
HWY_EXPORT(slopes_of_row);
HWY_EXPORT(curl_of_rows);
HWY_EXPORT(steps_between_rows);
HWY_EXPORT(steps_along_row);
HWY_EXPORT(angles_between_rows);
HWY_EXPORT(shading_of_row);

LengthSums& LengthSums::operator+=(const LengthSums& other) {
  pixels += other.pixels;
  length += other.length;
  of_unit_length += other.of_unit_length;
  x += other.x;
  y += other.y;
  facing_away += other.facing_away;
  grey += other.grey;
  return *this;
}

TiltSums& TiltSums::operator+=(const TiltSums& other) {
  degrees += other.degrees;
  mask += other.mask;
  return *this;
}

CurlSums& CurlSums::operator+=(const CurlSums& other) {
  ab += other.ab;
  aa += other.aa;
  bb += other.bb;
  ab_squared += other.ab_squared;
  return *this;
}

LengthSums sum_lengths(const VectorRow& row) { return HWY_DYNAMIC_DISPATCH(lengths_of_row)(row); }

TiltSums sum_tilts(const VectorRow& row) { return HWY_DYNAMIC_DISPATCH(tilts_of_row)(row); }

Meridians::Meridians(double first_longitude, double step, int count) {
  for (int x = 0; x < count; ++x) {
    sines.push_back(std::sin(first_longitude + x * step));
    cosines.push_back(std::cos(first_longitude + x * step));
  }
}

void to_local_frame(const Meridians& meridians, double latitude, VectorRow& row) {
  auto& [x, y, z] = row.xyz;
  HWY_DYNAMIC_DISPATCH(turn_to_local_frame)(meridians, latitude, x.data(), y.data(), z.data());
}

void find_slopes(const VectorRow& row, SlopeRow& slopes) {
  slopes.x.resize(row.mask.size());
  slopes.y.resize(row.mask.size());
  HWY_DYNAMIC_DISPATCH(slopes_of_row)(row, slopes.x.data(), slopes.y.data());
}

CurlSums sum_curl(const SlopeRow& above, const SlopeRow& below) {
  return HWY_DYNAMIC_DISPATCH(curl_of_rows)(above, below);
}

double sum_steps(const VectorRow& above, const VectorRow& below) {
  return HWY_DYNAMIC_DISPATCH(steps_between_rows)(above, below);
}

void add_steps_to_left(const VectorRow& row, std::span<double> columns) {
  HWY_DYNAMIC_DISPATCH(steps_along_row)(row, columns.data());
}

void find_angles(const VectorRow& a, const VectorRow& b, std::span<float> angles) {
  HWY_DYNAMIC_DISPATCH(angles_between_rows)(a, b, angles.data());
}

void add_shading(const VectorRow& row, ShadingColumns& columns) {
  auto& [light, x, y, mask, tilted, out_of_plane] = columns;
  for (std::vector<float>* sums : {&light, &x, &y, &mask, &tilted, &out_of_plane}) sums->resize(row.mask.size());
  HWY_DYNAMIC_DISPATCH(shading_of_row)(row, columns);
}

}  // namespace normbake
#endif
