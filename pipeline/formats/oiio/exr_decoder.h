#pragma once

// What an EXR needs beyond OpenImageIO's reader. In its plug-in.

#include "pipeline/formats/decoder.h"

namespace normbake {

/// Y and A of a luminance-chroma file, which OpenImageIO refuses. Null for any other file.
[[nodiscard]] std::unique_ptr<Decoder> open_exr_luminance(const Path& path);

/// Shows the data window, which `stored` decodes, in the display window if it was cropped from that. Around it, alpha
/// is 0 and all else NaN. A data window that reaches beyond the display window is left as it is.
[[nodiscard]] std::unique_ptr<Decoder> in_display_window(std::unique_ptr<Decoder> stored, const Rect& data,
                                                         const Rect& display, const Path& path);

/// If all channels are of one layer, moves its name from theirs to `channel_prefix`.
void split_off_layer_name(Metadata& metadata);

}  // namespace normbake
