#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/rows.h"

namespace normbake {

/// What a plane holds in a pixel that stands for several.
enum class MipRule {
  direction,    ///< the mean under the mask, renormalised
  mean,         ///< the mean under the mask; the plain mean where nothing is covered
  masked_mean,  ///< the mean under the mask; NaN where nothing is covered
  coverage,     ///< the plain mean. This is the mask's own rule
  remade,       ///< its map makes it again from that level's other planes
  none,         ///< it exists only at full size
};

/// One quantity that every pixel has. Its name identifies it.
struct Plane {
  std::string_view name;
  int components = 1;
  MipRule mip_rule = MipRule::masked_mean;
  bool always_fits = false;  ///< never NaN, and within 0..1 (a direction: -1..1), so packing need not check it

  bool operator==(const Plane& other) const { return name == other.name; }
};

// What kernels give: see `NormalRow`.
inline constexpr Plane kNormalPlane{
    .name = "normal", .components = 3, .mip_rule = MipRule::direction, .always_fits = true};
inline constexpr Plane kMaskPlane{.name = "mask", .mip_rule = MipRule::coverage, .always_fits = true};
inline constexpr Plane kValuePlane{.name = "value", .mip_rule = MipRule::masked_mean};
inline constexpr Plane kSurfacePlane{.name = "surface", .mip_rule = MipRule::none, .always_fits = true};
/// The normal in the frame east, north, up. Its means are not renormalised, so their length says how alike normals are.
inline constexpr Plane kLocalNormalPlane{
    .name = "local normal", .components = 3, .mip_rule = MipRule::mean, .always_fits = true};

// What needs the pixels around: see `PlaneBaker`.
inline constexpr Plane kCurvaturePlane{.name = "curvature", .mip_rule = MipRule::mean};
inline constexpr Plane kOcclusionPlane{.name = "occlusion", .mip_rule = MipRule::mean, .always_fits = true};
inline constexpr Plane kBentNormalPlane{
    .name = "bent-normal", .components = 3, .mip_rule = MipRule::direction, .always_fits = true};

/// The values of an image of roughness.
inline constexpr Plane kPaintedRoughnessPlane{.name = "painted roughness", .mip_rule = MipRule::none};

using Planes = std::vector<const Plane*>;

[[nodiscard]] bool holds_plane(std::span<const Plane* const> planes, const Plane& plane);
/// Appends `plane`, unless it is there already.
void include_plane(const Plane& plane, Planes& planes);

/// One row of some planes. It owns no values. Each may be read `kRowSlack` values past the width.
class PlaneRow {
 public:
  using Components = std::array<const float*, 3>;

  explicit PlaneRow(int width) : width_(width) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] bool has(const Plane& plane) const { return find(plane) != nullptr; }
  /// Throws if the row lacks the plane.
  [[nodiscard]] const float* values(const Plane& plane, int component = 0) const;

  [[nodiscard]] Components vectors(const Plane& plane) const {
    return {values(plane, 0), values(plane, 1), values(plane, 2)};
  }

  void add(const Plane& plane, const Components& components);

 private:
  struct Entry {
    const Plane* plane;
    Components components;
  };

  [[nodiscard]] const Entry* find(const Plane& plane) const;

  int width_;
  size_t count_ = 0;
  std::array<Entry, 24> entries_;  ///< not a vector, since a row is made far too often to allocate
};

/// Receives rows from top to bottom. A row is valid only during the call.
using PlaneSink = std::function<void(int y, const PlaneRow&)>;

/// Turns what a kernel yields into rows of planes. It belongs to one thread.
class KernelRowAdapter {
 public:
  /// The surface plane costs a conversion, so rows have it only if it is `wanted`.
  KernelRowAdapter(std::span<const Plane* const> wanted, int max_width);

  /// Valid as long as `row` is, and until the next call.
  [[nodiscard]] PlaneRow planes_of(const NormalRow& row) const;

 private:
  Rows<float> surface_;
};

}  // namespace normbake
