#pragma once

// For the TIFFs whose pixels GDAL or OpenImageIO decodes. Neither checks the checksums of deflated blocks.

#include "pipeline/formats/decoder.h"

namespace normbake {

/// Throws unless every deflated block of the file is sound, those of masks and overviews too, and GDAL will read it
/// rightly. It inflates the whole file. Does nothing for a file that is no TIFF.
void verify_tiff_checksums(const Path& path);
/// The same for the blocks of its first image that `area` touches.
void verify_tiff_checksums(const Path& path, const Rect& area);

/// Has `decoder` read the TIFF at `path`, and verifies the blocks of each area first, and of its mask.
[[nodiscard]] std::unique_ptr<Decoder> with_tiff_checksums(std::unique_ptr<Decoder> decoder, const Path& path);

}  // namespace normbake
