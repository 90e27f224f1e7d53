#include "pipeline/formats/gpu/codec_choice.h"

namespace normbake {

const BlockCodec* codec_for(const Writer& writer, const OutputSettings& settings) {
  if (writer.kind != Writer::Kind::gpu_texture || settings.compression == Compression::none) return nullptr;
  if (settings.height_bytes() != nullptr) return nullptr;
  const int values = settings.content.is_vector() ? 2 : static_cast<int>(settings.content.parts.size());
  const auto found = std::ranges::find_if(block_codecs(), [&](const BlockCodec& codec) {
    return codec.encode != nullptr && codec.channels.colors == values;
  });
  return found == block_codecs().end() ? nullptr : &*found;
}

bool holds_alpha(const Writer& writer, const OutputSettings& settings) {
  if (const BlockCodec* codec = codec_for(writer, settings)) return codec->channels.alpha;
  return std::ranges::any_of(writer.channel_sets, &ChannelSet::alpha);
}

Encoding stored_encoding(const Writer& writer, const OutputSettings& settings) {
  const Encoding asked = is_of_heights(settings.vectors.encoding) ? Encoding::xyz : settings.vectors.encoding;
  const BlockCodec* codec = codec_for(writer, settings);
  const bool drops_z = asked == Encoding::xyz && codec != nullptr && codec->channels.colors < 3;
  return drops_z ? Encoding::xy : asked;
}

}  // namespace normbake
