#pragma once

// In the GDAL plug-in: what is changed in a VRT so that it gives the right heights. Its sources have been opened.

#include "pipeline/formats/gdal/vrt_tree.h"

namespace normbake {

/// Gives `metadata`, the VRT's own, the unit and scale of its sources, and converts those sources that differ.
void unify_heights(VrtTree& tree, Metadata& metadata);

/// What smoothing may do to a VRT's samples.
struct Smoothing {
  bool may_use_floats = false;  ///< else the type's range is a part of the samples' meaning
  bool may_be_packed = false;   ///< colours that make one number cannot be blended
  Size block;                   ///< in which the VRT will be read
};

/// Replaces nearest neighbour, whose steps become stripes in normals: by cubic interpolation, or by the mean over
/// each pixel's area where it is at least twice that of a source's pixel each way.
void smooth_resampling(VrtTree& tree, const Smoothing& smoothing);

}  // namespace normbake
