#pragma once

#include "pipeline/formats/formats.h"
#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

/// Null if the output holds plain samples.
[[nodiscard]] const BlockCodec* codec_for(const Writer& writer, const OutputSettings& settings);

/// Whether the output has room for alpha.
[[nodiscard]] bool holds_alpha(const Writer& writer, const OutputSettings& settings);

/// How the output's vectors are really stored: a codec of two values leaves Z out.
[[nodiscard]] Encoding stored_encoding(const Writer& writer, const OutputSettings& settings);

}  // namespace normbake
