#pragma once

#include <optional>
#include <string>

#include "core/pack/vector_format.h"
#include "pipeline/formats/content.h"

namespace normbake {

enum class Compression { fast, small, none };

/// Perceptual roughness: one number, or an image.
struct Roughness {
  double number = 0.5;
  std::string image;  ///< a path with the input's placeholders; empty for the number
};

/// How an output is reduced. It is never enlarged.
struct Resize {
  enum class Kind { share, longer_side, exact };

  Kind kind = Kind::share;
  double share = 1;
  Size size;  ///< for `longer_side`, a square

  [[nodiscard]] Size of(Size full) const;
};

/// What the user says about an output. What is left open follows from the format and the input.
struct OutputSettings {
  Content content;
  VectorFormat vectors;
  std::optional<ValueRange> stretch;  ///< what the lowest and the highest code stand for
  Light light;
  int occlusion_radius = 32;
  Roughness roughness;
  std::optional<std::string> roughness_channel;
  std::optional<const Map*> alpha;  ///< null for no alpha
  Resize resize;
  std::optional<Depth> depth;
  Compression compression = Compression::fast;
  std::optional<bool> mips;

  /// Of the content, and of an alpha that the user has asked for.
  [[nodiscard]] Planes planes() const;
  [[nodiscard]] bool holds(const Plane& plane) const { return holds_plane(planes(), plane); }
  /// The plane of three bytes that stands for the heights; null unless they are so encoded.
  [[nodiscard]] const Plane* height_bytes() const;
};

}  // namespace normbake
