#pragma once

#include "pipeline/formats/encoder.h"
#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

/// What DDS and KTX2 share: blocks or plain bytes, whose size is known before they are made,
/// so that every level goes straight to its place.
class GpuTextureEncoder final : public Encoder {
 public:
  /// `level_offsets` have been reserved in `file`.
  GpuTextureEncoder(OutputFile& file, const OutputLayout& layout, std::vector<uint64_t> level_offsets)
      : file_(file), layout_(layout), next_offsets_(std::move(level_offsets)) {}

  [[nodiscard]] static uint64_t level_bytes(const OutputLayout& layout, int level);

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override;
  void append(const Chunks& chunks) override;
  void finish() override {}

 private:
  OutputFile& file_;
  const OutputLayout& layout_;
  std::vector<uint64_t> next_offsets_;
};

template <class T>
void append_struct(const T& value, Bytes& out) {
  out.append(std::as_bytes(std::span(&value, 1)));
}

}  // namespace normbake
