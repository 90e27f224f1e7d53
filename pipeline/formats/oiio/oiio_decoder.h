#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// In the OpenImageIO plug-in. Opens the first image of `path` with the reader named `format`, and no other.
extern "C" void normbake_open_oiio(const Path& path, const char* format, std::unique_ptr<Decoder>& decoder);

/// The same for one of that image's mip levels, as it is stored. Leaves `decoder` null if there is none such.
extern "C" void normbake_open_oiio_level(const Path& path, const char* format, int level,
                                         std::unique_ptr<Decoder>& decoder);

}  // namespace normbake
