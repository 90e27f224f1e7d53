#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "normbake/convention.h"

namespace normbake {

enum class UpAxis { z, y, x };
/// The last two are those of heights.
enum class Encoding { xyz, xy, octahedral, hemi_octahedral, terrarium, terrain_rgb };
enum class Range { unsigned_unit, signed_unit };
enum class Depth { u8, u16, f16, f32 };

[[nodiscard]] constexpr bool is_of_heights(Encoding encoding) { return encoding >= Encoding::terrarium; }
[[nodiscard]] constexpr int depth_bytes(Depth depth) {
  constexpr std::array kBytes{1, 2, 2, 4};
  return kBytes[static_cast<size_t>(depth)];
}
[[nodiscard]] constexpr bool is_float(Depth depth) { return depth >= Depth::f16; }

/// One component of a vector (0, 1, 2 for X, Y, Z), perhaps negated.
struct SignedAxis {
  int axis = 0;
  bool negated = false;

  [[nodiscard]] float sign() const { return negated ? -1.0F : 1.0F; }
  bool operator==(const SignedAxis&) const = default;
};

using Swizzle = std::array<SignedAxis, 3>;
inline constexpr Swizzle kNoSwizzle{{{0}, {1}, {2}}};

/// How a kernel's vector is stored. The steps apply in the order of the members.
struct VectorFormat {
  Convention convention = Convention::opengl;
  UpAxis up = UpAxis::z;
  Swizzle swizzle = kNoSwizzle;
  Encoding encoding = Encoding::xyz;
  Range range = Range::unsigned_unit;

  /// `opengl` or `directx`, whichever stores the same vectors. With Z up they are a texture's, and otherwise a world's.
  [[nodiscard]] Convention plain_convention() const;

  /// Convention, up axis and swizzle as one step.
  [[nodiscard]] Swizzle axes() const;

  /// The way back, in place: from rows of stored channels (0..1 if unsigned) to rows of X, Y and Z in the
  /// kernel's frame. Vectors stored as `xyz` keep their length.
  void decode(std::array<std::vector<double>, 3>& rows) const;
};

}  // namespace normbake
