#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/samples.h"

namespace normbake {

/// Which pixels of 2D terrain are ground.
enum class Solid { dark, light, opaque };

/// A channel that did not vary in the sample, which is why another was taken for the height.
struct IdleChannel {
  std::string name;
  ValueRange range;  ///< with integers scaled to 0..1
};

struct ChannelVerdict {
  std::string height;    ///< empty for the usual choice: the only channel, or luma
  std::string low_byte;  ///< with this, `height` is the high byte of two
  std::vector<IdleChannel> idle;
  bool has_backdrop = true;  ///< black or white under alpha 0 surrounds a sprite, and is no height
};

/// Of a normal map without a record.
struct VectorVerdict {
  bool is_signed = false;
  bool lacks_z = false;  ///< its blue is empty
  int green = 0;         ///< 1 where Y points up, or never varies; -1 where it points down; 0 if that cannot be told
};

/// What a surface's samples show that its headers do not say. It follows from the files and the settings alone.
struct Verdict {
  bool big_endian = false;  ///< of files without a header
  ChannelVerdict channels;
  int overlap = 0;
  Solid solid = Solid::dark;
  bool radii = false;  ///< the values are distances from a planet's centre
  VectorVerdict vectors;
  bool has_tilt = false;   ///< `tilt` has been solved
  double tilt_factor = 1;  ///< by which it multiplies the kernel's slopes

  [[nodiscard]] std::string to_text() const;
  /// Nothing if `to_text` did not write it.
  [[nodiscard]] static std::optional<Verdict> parse(const std::string& text);
};

}  // namespace normbake
