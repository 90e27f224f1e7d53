#pragma once

#include "pipeline/job/settings.h"
#include "pipeline/read/interpretation.h"

namespace normbake {

/// What the files' headers say about a surface.
struct SurfaceFacts {
  Size size;
  int tile_width = 0;  ///< the image's width, or one tile's
  Interpretation meaning;
  std::optional<Georeference> georeference;
  bool has_tile_address = false;
  Solid solid = Solid::dark;
};

/// A kernel with the settings that the job and the input lead to.
struct KernelSetup {
  std::unique_ptr<Kernel> kernel;
  std::string scale;                  ///< for people
  std::string fingerprint;            ///< what shapes a tile's pixels beyond the settings, its files and its place
  bool masked = false;                ///< the mask says something even if the input has no nodata
  std::optional<double> value_limit;  ///< a larger stored value shows that the default amplitude is wrong
  std::optional<Graticule> globe;     ///< of object-space normals
  std::string warning;                ///< of a likely mistake
};

/// Throws where the scale cannot be guessed.
[[nodiscard]] KernelSetup set_up_kernel(KernelKind kind, const Settings& settings, const SurfaceFacts& facts);

/// The error for a value beyond `KernelSetup::value_limit`.
[[nodiscard]] Error elevation_in_texture(KernelKind kind);

}  // namespace normbake
