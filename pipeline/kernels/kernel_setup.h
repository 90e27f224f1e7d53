#pragma once

#include "pipeline/surface/surface.h"

namespace normbake {

/// A kernel with the settings that the job and the input lead to.
struct KernelSetup {
  std::unique_ptr<Kernel> kernel;
  std::string scale;                  ///< for people
  std::string fingerprint;            ///< what shapes a tile's pixels beyond the settings, its files and its place
  bool masked = false;                ///< the mask says something even if the input has no nodata
  std::optional<double> value_limit;  ///< a larger stored value shows that the default amplitude is wrong
  std::optional<Graticule> globe;     ///< of object-space normals
  std::optional<Relief> relief;       ///< of elevation data
  std::optional<FillScale> fills;     ///< where there may be any
  std::string warning;                ///< of a likely mistake
};

/// `place` is the surface's, as the kernel will see it. Throws where the scale cannot be guessed.
[[nodiscard]] KernelSetup set_up_kernel(KernelKind kind, const Settings& settings, const Surface& surface,
                                        const std::optional<Georeference>& place);

/// The error for a value beyond `KernelSetup::value_limit`.
[[nodiscard]] Error elevation_in_texture(KernelKind kind);

}  // namespace normbake
