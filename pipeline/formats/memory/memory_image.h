#pragma once

// Images that lie in the caller's memory, behind the interfaces of files.

#include "pipeline/formats/encoder.h"
#include "pipeline/formats/image_file.h"

namespace normbake {

/// `samples` has the whole image as `layout` describes it, and outlives the result. `name` is for errors.
[[nodiscard]] ImageFile image_in_memory(const std::string& name, const PixelLayout& layout, ByteSpan samples);

/// Packs the base level into `samples`, which has room for it. Both outlive the encoder.
[[nodiscard]] std::unique_ptr<Encoder> encoder_into_memory(const OutputLayout& layout, std::span<std::byte> samples);

}  // namespace normbake
