#pragma once

#include <array>
#include <optional>

#include "pipeline/formats/image_file.h"

namespace normbake {

/// The channels of X and Y, if another program's DDS or KTX2 keeps one of a normal's components in alpha.
/// No header says so reliably, so this looks at the texels. It knows these layouts:
///
///     (1, Y, any, X) and (0, Y, any, X)   DXT5nm
///     (Y, Y, Y, X) in DDS                 DXT5nm too
///     (X, X, X, Y) in KTX2                astcenc's and Khronos's
[[nodiscard]] std::optional<std::array<int, 2>> moved_vector_channels(const ImageFile& file);

}  // namespace normbake
