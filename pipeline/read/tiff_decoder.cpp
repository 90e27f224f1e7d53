#include "pipeline/read/tiff_decoder.h"

#include <algorithm>
#include <array>

#include "core/predictors.h"
#include "pipeline/base/tiff_handle.h"

namespace normbake {
namespace {

/// "O": a huge file's table of tiles is read as it is needed.
constexpr const char* kReadMode = "rO";

template <class T>
T field(TIFF* tiff, uint32_t tag, T otherwise = {}) {
  TIFFGetFieldDefaulted(tiff, tag, &otherwise);
  return otherwise;
}

std::optional<SampleType> sample_type(TIFF* tiff) {
  using enum SampleType;
  const auto format = field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  const auto bits = field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
  for (const SampleType type : {u8, i8, u16, i16, u32, i32, f16, f32, f64}) {
    const int own_format = is_float(type)      ? SAMPLEFORMAT_IEEEFP
                           : is_unsigned(type) ? SAMPLEFORMAT_UINT
                                               : SAMPLEFORMAT_INT;
    if (format == own_format && bits == 8 * sample_bytes(type)) return type;
  }
  return std::nullopt;
}

/// libtiff takes longer to undo this predictor, byte by byte, than to decompress.
bool has_predicted_floats(TIFF* tiff) {
  constexpr std::array kCodecs{COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE, COMPRESSION_LZW, COMPRESSION_ZSTD};
  return sample_type(tiff) == SampleType::f32 && field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) == 1 &&
         TIFFIsByteSwapped(tiff) == 0 && std::ranges::count(kCodecs, field<uint16_t>(tiff, TIFFTAG_COMPRESSION)) > 0 &&
         field<uint16_t>(tiff, TIFFTAG_PREDICTOR) == PREDICTOR_FLOATINGPOINT;
}

class TiffDecoder final : public Decoder {
 public:
  TiffDecoder(const Path& path, float absent)
      : file_(File::for_reading(path)), handle_(file_, kReadMode), absent_(absent) {}

  /// False if the file is not plain.
  bool read_layout() {
    TIFF* tiff = handle_.get();
    const Size size = checked_size(file_.name(), field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                                   field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH));
    const int channels = field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const auto photometric = field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const bool grey = photometric <= PHOTOMETRIC_MINISBLACK;
    const std::optional<SampleType> type = sample_type(tiff);
    const bool jpeg =
        photometric == PHOTOMETRIC_YCBCR && field<uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    const bool rgb =
        jpeg ? TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) == 1 : photometric == PHOTOMETRIC_RGB;
    if (!type || !(grey || (rgb && channels >= 3))) return false;
    colors_ = grey ? 1 : 3;
    layout_ = {size, *type, channels};
    planes_ = field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? channels : 1;

    const auto strip_rows = std::clamp<uint32_t>(field<uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP), 1, size.height);
    layout_.block = TIFFIsTiled(tiff) != 0 ? checked_size(file_.name(), field<uint32_t>(tiff, TIFFTAG_TILEWIDTH),
                                                          field<uint32_t>(tiff, TIFFTAG_TILELENGTH))
                                           : Size{size.width, static_cast<int>(strip_rows)};
    layout_.decoder_bytes = 2 * layout_.block.pixels() * layout_.pixel_bytes();
    if (TIFFIsTiled(tiff) == 0 && planes_ == 1 && layout_.decoder_bytes > kLargeStripBytes) {
      layout_.block.height = 1;
      layout_.forward_only = true;
      layout_.decoder_bytes = file_.size() / TIFFNumberOfStrips(tiff);
    } else if (has_predicted_floats(tiff)) {
      restores_floats_ = TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_NONE) == 1;
    }
    return true;
  }

  [[nodiscard]] Metadata metadata() const override {
    TIFF* tiff = handle_.get();
    const char* description = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    return {
        .format = "TIFF",
        .channel_names = channel_names(),
        .min_is_white = field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE,
        .description = description};
  }

  void read(const Rect& area, std::byte* out) override {
    const size_t row_bytes = area.width * layout_.pixel_bytes();
    for (int y = area.y; y < area.bottom(); y += layout_.block.height) {
      std::byte* rows = out + (y - area.y) * row_bytes;
      if (layout_.forward_only) {
        handle_.check(TIFFReadScanline(handle_.get(), rows, y, 0) == 1);
      } else {
        read_block({area.x, y, area.width, std::min(layout_.block.height, area.bottom() - y)}, rows);
      }
    }
  }

 private:
  /// Beyond this, a strip is decoded row by row rather than held whole.
  static constexpr uint64_t kLargeStripBytes = 32 << 20;

  [[nodiscard]] std::vector<std::string> channel_names() const {
    uint16_t count = 0;
    const uint16_t* kinds = nullptr;
    TIFFGetField(handle_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    std::vector<std::string> names = usual_channel_names(colors_);
    for (int extra = 0; std::ssize(names) < layout_.channels; ++extra) {
      const bool is_alpha = extra < count && kinds[extra] != EXTRASAMPLE_UNSPECIFIED;
      names.push_back(is_alpha ? "A" : "extra" + std::to_string(extra + 1));
    }
    return names;
  }

  void decode(uint32_t index, std::span<std::byte> out) {
    TIFF* tiff = handle_.get();
    if (TIFFGetStrileByteCount(tiff, index) == 0 && TIFFGetStrileOffset(tiff, index) == 0) {
      std::ranges::fill(out, std::byte{});
      if (layout_.type == SampleType::f32)
        std::fill_n(reinterpret_cast<float*>(out.data()), out.size() / sizeof(float), absent_);
      return;
    }
    const auto read = TIFFIsTiled(tiff) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    handle_.check(read(tiff, index, out.data(), std::ssize(out)) == std::ssize(out));
    if (!restores_floats_) return;
    scratch_row_.resize(layout_.block.width * sizeof(float));
    for (size_t at = 0; at < out.size(); at += scratch_row_.size())
      tiff_restore_floats(out.subspan(at, scratch_row_.size()), scratch_row_.data());
  }

  void read_block(const Rect& area, std::byte* out) {
    TIFF* tiff = handle_.get();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const size_t pixel_bytes = layout_.pixel_bytes();
    const size_t part_bytes = pixel_bytes / planes_;
    const size_t stored_row_bytes = layout_.block.width * part_bytes;
    const size_t bytes = stored_row_bytes * (tiled ? layout_.block.height : area.height);
    const bool direct = planes_ == 1 && (!tiled || area.size() == layout_.block);
    if (!direct) scratch_.resize(bytes);
    std::byte* decoded = direct ? out : scratch_.data();

    for (int plane = 0; plane < planes_; ++plane) {
      decode(tiled ? TIFFComputeTile(tiff, area.x, area.y, 0, plane) : TIFFComputeStrip(tiff, area.y, plane),
             {decoded, bytes});
      for (int row = 0; !direct && row < area.height; ++row) {
        const std::byte* from = decoded + row * stored_row_bytes;
        std::byte* to = out + row * (area.width * pixel_bytes) + plane * part_bytes;
        if (planes_ == 1) std::memcpy(to, from, area.width * pixel_bytes);
        for (int x = 0; planes_ > 1 && x < area.width; ++x)
          std::memcpy(to + x * pixel_bytes, from + x * part_bytes, part_bytes);
      }
    }
  }

  File file_;
  TiffHandle handle_;
  float absent_;  ///< in the blocks that a sparse file leaves out
  bool restores_floats_ = false;
  int colors_ = 1;
  int planes_ = 1;
  Bytes scratch_;
  Bytes scratch_row_;
};

}  // namespace

std::unique_ptr<Decoder> open_plain_tiff(const Path& path) { return open_float_tiff(path, 0); }

std::unique_ptr<Decoder> open_float_tiff(const Path& path, float absent) {
  auto decoder = std::make_unique<TiffDecoder>(path, absent);
  return decoder->read_layout() ? std::move(decoder) : nullptr;
}

TiffTraits examine_tiff(const Path& path) {
  const File file = File::for_reading(path);
  const TiffHandle handle(file, kReadMode);
  TIFF* tiff = handle.get();
  TiffTraits traits{.palette = field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE,
                    .predicted_floats = has_predicted_floats(tiff),
                    .orientation = field<uint16_t>(tiff, TIFFTAG_ORIENTATION)};
  for (int i = 0; i < TIFFGetTagListCount(tiff); ++i) {
    const uint32_t tag = TIFFGetTagListEntry(tiff, i);
    traits.placed |= tag == kPixelScaleTag || tag == kTiePointTag || tag == kTransformationTag;
    traits.annotated |= tag == kGdalMetadataTag || tag == kGdalNodataTag;
  }
  traits.annotated |= TIFFReadDirectory(tiff) == 1 && (field<uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) != 0;
  return traits;
}

}  // namespace normbake
