#pragma once

#include "pipeline/formats/decoder.h"
#include "pipeline/formats/read_settings.h"

namespace normbake {

/// The sample type that a raw file's extension stands for.
[[nodiscard]] std::optional<RawType> raw_type_of(const Path& path);

/// How a file of samples and nothing else is laid out.
struct RawLayout {
  Size size;
  RawType type;
  int channels = 1;
};

/// From the settings, the extension and the file's length. Throws if these disagree.
[[nodiscard]] RawLayout raw_layout_of(const Path& path, const ReadSettings& settings);

[[nodiscard]] std::unique_ptr<Decoder> open_raw(const Path& path, const RawLayout& layout);

/// Tightly packed rows from `offset` on: the body of every uncompressed format.
[[nodiscard]] std::unique_ptr<Decoder> open_samples(File file, uint64_t offset, Size size, int channels, RawType type,
                                                    Metadata metadata);

/// Reverses the bytes of each sample of 2 or 4 bytes. `in` may be `out`.
void swap_bytes(const std::byte* in, size_t bytes, int sample_size, std::byte* out);

}  // namespace normbake
