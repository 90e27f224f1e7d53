#include "pipeline/formats/memory/array_encoder.h"

#include <cstring>

#include "pipeline/formats/record.h"

namespace normbake {
namespace {

Packing packing_for(const OutputLayout& layout, Padding padding) {
  Packing packing = layout.packing;
  packing.order = SampleOrder::interleaved;
  const bool ends_in_constant = packing.channel_set().colors == 3 && packing.channels[2].plane == nullptr;
  if (padding == Padding::kept || !ends_in_constant) return packing;
  const bool is_listed = OutputRecord::parse(layout.description).value().content.parts.size() > 2;
  if (!is_listed) packing.channels.erase(packing.channels.begin() + 2);
  return packing;
}

struct Destination {
  Packing packing;
  ArrayFormat format;
  ArrayTarget target;
  int band_rows;
};

/// Each row has its own place, so workers put it there themselves and leave no chunks.
class ArrayCompressor final : public Compressor {
 public:
  explicit ArrayCompressor(const Destination& destination)
      : destination_(destination),
        format_(destination.format),
        strides_(destination.target.strides),
        packed_(Strides::packed(format_)),
        packer_(destination.packing, format_.size.width),
        row_(packed_.row + kPackSlack) {}

  void add_row(int level, int y, const PlaneRow& row, Chunks& /*out*/) override {
    if (level > 0) return;
    std::byte* place = static_cast<std::byte*>(destination_.target.data) + y * strides_.row;
    if (may_pack_in_place(y, place)) return pack(row, place);
    pack(row, row_.data());
    if (has_packed_pixels()) {
      std::memcpy(place, row_.data(), packed_.row);
    } else {
      scatter(place);
    }
  }

 private:
  [[nodiscard]] bool has_packed_pixels() const {
    return strides_.pixel == packed_.pixel && (format_.channels == 1 || strides_.channel == packed_.channel);
  }

  /// The packer's garbage must fall on rows that this worker has yet to write.
  [[nodiscard]] bool may_pack_in_place(int y, const std::byte* place) const {
    const int band_end = std::min((y / destination_.band_rows + 1) * destination_.band_rows, format_.size.height);
    const bool has_slack = (band_end - y - 1) * packed_.row >= ptrdiff_t{kPackSlack};
    const bool is_aligned = reinterpret_cast<uintptr_t>(place) % format_.type.bytes == 0;
    return has_slack && is_aligned && strides_.row == packed_.row && has_packed_pixels();
  }

  void pack(const PlaneRow& row, std::byte* out) const {
    try {
      packer_.pack(row, out);
    } catch (const DoesNotFit& misfit) {
      throw Error(std::string(misfit.what()) + "; give 'stretch' at an integer depth, or 'depth: float'");
    }
  }

  void scatter(std::byte* place) const {
    const std::byte* sample = row_.data();
    for (int x = 0; x < format_.size.width; ++x) {
      for (int k = 0; k < format_.channels; ++k, sample += format_.type.bytes)
        std::memcpy(place + x * strides_.pixel + k * strides_.channel, sample, format_.type.bytes);
    }
  }

  const Destination& destination_;
  ArrayFormat format_;
  Strides strides_;
  Strides packed_;
  RowPacker packer_;
  std::vector<std::byte> row_;
};

class ArrayEncoder final : public Encoder {
 public:
  explicit ArrayEncoder(Destination destination) : destination_(std::move(destination)) {}

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<ArrayCompressor>(destination_);
  }
  void append(const Chunks& /*none*/) override {}
  void finish() override {}

 private:
  Destination destination_;
};

}  // namespace

std::unique_ptr<Encoder> encoder_into_array(const OutputLayout& layout, Padding padding,
                                            const ProvideTarget& provide_target) {
  using Kind = NumberType::Kind;
  Packing packing = packing_for(layout, padding);
  const ArrayFormat format{.size = layout.size,
                           .channels = packing.channel_count(),
                           .type = {.kind = is_float(packing.depth) ? Kind::floating : Kind::unsigned_integer,
                                    .bytes = depth_bytes(packing.depth)}};
  return std::make_unique<ArrayEncoder>(Destination{.packing = std::move(packing),
                                                    .format = format,
                                                    .target = provide_target(format),
                                                    .band_rows = layout.band_rows});
}

}  // namespace normbake
