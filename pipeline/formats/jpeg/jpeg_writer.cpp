// Each row of blocks is one restart interval, so workers compress it alone, as a JPEG of its own with the standard
// tables. The file is the first one's headers and then the data of them all.
#include <array>
#include <cstdio>
// It needs <cstdio> first.
#include <jpeglib.h>

#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/writer.h"

namespace normbake {
namespace {

constexpr int kBlockRows = DCTSIZE;
constexpr size_t kMarkerBytes = 2;
constexpr int kRestartMarkers = 8;
constexpr std::byte kStartOfFrame{0xc0};
constexpr std::byte kStartOfScan{0xda};

/// Where the segment at `start` ends. Its marker is followed by its length, which counts itself.
size_t segment_end(ByteSpan jpeg, size_t start) {
  const size_t length = std::to_integer<size_t>(jpeg[start + 2]) * 256 + std::to_integer<size_t>(jpeg[start + 3]);
  return start + kMarkerBytes + length;
}

/// Where the first segment of this kind starts. There must be one.
size_t find_segment(ByteSpan jpeg, std::byte marker) {
  size_t start = kMarkerBytes;
  while (jpeg[start + 1] != marker) start = segment_end(jpeg, start);
  return start;
}

/// Lets libjpeg write into a growing buffer.
struct Destination : jpeg_destination_mgr {
  Destination() : jpeg_destination_mgr() {
    init_destination = [](j_compress_ptr codec) {
      of(codec).bytes.resize(0);
      of(codec).grow();
    };
    empty_output_buffer = [](j_compress_ptr codec) -> boolean {
      of(codec).grow();
      return TRUE;
    };
    term_destination = [](j_compress_ptr codec) {
      Destination& self = of(codec);
      self.bytes.resize(self.bytes.size() - self.free_in_buffer);
    };
  }

  static Destination& of(j_compress_ptr codec) { return *static_cast<Destination*>(codec->dest); }

  void grow() {
    free_in_buffer = 64 << 10;
    next_output_byte = reinterpret_cast<JOCTET*>(bytes.extend(free_in_buffer));
  }

  Bytes bytes;
};

class JpegCompressor final : public StripCompressor {
 public:
  explicit JpegCompressor(const OutputLayout& layout) : StripCompressor(layout, kBlockRows) {
    codec_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr codec) {
      std::array<char, JMSG_LENGTH_MAX> cause{};
      codec->err->format_message(codec, cause.data());
      throw Error(std::string("cannot write JPEG (") + cause.data() + "); use PNG");
    };
    jpeg_create_compress(&codec_);
    codec_.dest = &destination_;
    codec_.image_width = layout.size.width;
    codec_.input_components = layout.packing.channel_count();
    codec_.in_color_space = codec_.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec_);
    jpeg_set_quality(&codec_, layout.compression == Compression::small ? 90 : 98, TRUE);
    // The directions are in the chroma, so it is as fine as the luma.
    codec_.comp_info[0].h_samp_factor = 1;
    codec_.comp_info[0].v_samp_factor = 1;
    codec_.restart_in_rows = 1;
  }

 private:
  void compress(const Strip& strip, Chunks& out) override {
    const ByteSpan jpeg = encode_alone(strip);
    const size_t data_start = segment_end(jpeg, find_segment(jpeg, kStartOfScan));
    if (strip.y == 0) {
      append_headers(jpeg.first(data_start), out.bytes);
    } else {
      const int restarts_before = strip.y / kBlockRows - 1;
      append_marker(JPEG_RST0 + restarts_before % kRestartMarkers, out.bytes);
    }
    out.bytes.append(jpeg.first(jpeg.size() - kMarkerBytes).subspan(data_start));
    if (strip.y + strip.size.height == layout_.size.height) append_marker(JPEG_EOI, out.bytes);
  }

  ByteSpan encode_alone(const Strip& strip) {
    codec_.image_height = strip.size.height;
    jpeg_start_compress(&codec_, TRUE);
    if (const std::string& text = layout_.description; !text.empty()) {
      // With its final zero, which OpenImageIO expects.
      jpeg_write_marker(&codec_, JPEG_COM, reinterpret_cast<const JOCTET*>(text.c_str()), text.size() + 1);
    }
    for (int y = 0; y < strip.size.height; ++y) {
      auto* row = reinterpret_cast<JSAMPLE*>(const_cast<std::byte*>(strip.row(y).data()));
      jpeg_write_scanlines(&codec_, &row, 1);
    }
    jpeg_finish_compress(&codec_);
    return destination_.bytes.view();
  }

  /// The first strip's, with the height of the whole image.
  void append_headers(ByteSpan headers, Bytes& out) const {
    constexpr size_t kHeightInFrame = 5;
    const size_t height_at = find_segment(headers, kStartOfFrame) + kHeightInFrame;
    out.append(headers.first(height_at));
    *out.extend(1) = static_cast<std::byte>(layout_.size.height / 256);
    *out.extend(1) = static_cast<std::byte>(layout_.size.height % 256);
    out.append(headers.subspan(height_at + 2));
  }

  static void append_marker(int code, Bytes& out) {
    out.append(std::array{std::byte{0xff}, static_cast<std::byte>(code)});
  }

  jpeg_error_mgr errors_{};
  Destination destination_;
  jpeg_compress_struct codec_{};
  std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner_{&codec_, jpeg_destroy_compress};
};

class JpegEncoder final : public Encoder {
 public:
  JpegEncoder(OutputFile& file, const OutputLayout& layout) : file_(file), layout_(layout) {}

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<JpegCompressor>(layout_);
  }
  void append(const Chunks& chunks) override { file_.append(chunks.bytes.view()); }
  void finish() override {}

 private:
  OutputFile& file_;
  const OutputLayout& layout_;
};

}  // namespace

Writer jpeg_writer() {
  return {.name = "JPEG",
          .extensions = {".jpg", ".jpeg"},
          .make_encoder = construct_encoder<JpegEncoder>,
          .depths = {Depth::u8},
          .channel_sets = {kGrey, kRgb},
          .max_side = 65500,
          .lossy = true};
}

}  // namespace normbake
