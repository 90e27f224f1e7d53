// Workers make the ZIP chunks; OpenEXRCore writes the header, the chunk frames and the offset table.
#include <openexr.h>

#include "pipeline/formats/deflate/deflater.h"
#include "pipeline/formats/exr/exr_predictor.h"
#include "pipeline/formats/mip_spool.h"
#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/writer.h"
#include "pipeline/platform/held_error.h"

namespace normbake {
namespace {

bool is_tiled(const OutputLayout& layout) { return layout.levels > 1; }

/// A scanline chunk is a tile as wide as the image; the format fixes its height.
Size chunk_size(const OutputLayout& layout) {
  if (is_tiled(layout)) return tile_size_of(layout);
  return {layout.size.width, layout.compression == Compression::none ? 1 : 16};
}

/// The file sorts its channels by name, which for each of these sets is the reverse order.
std::vector<std::string> channel_names(ChannelSet channels) {
  std::vector<std::string> names{"R", "G", "B"};
  names.resize(channels.colors);
  if (channels.colors == 1) names = {"Y"};
  if (channels.alpha) names.emplace_back("A");
  return names;
}

class ExrCompressor final : public StripCompressor {
 public:
  explicit ExrCompressor(const OutputLayout& layout)
      : StripCompressor(layout, chunk_size(layout).height), deflater_(layout.compression) {}

 private:
  void compress(const Strip& strip, Chunks& out) override {
    const int step = chunk_size(layout_).width;
    for (int x = 0; x < strip.size.width; x += step) {
      const ByteSpan raw = cut_tile(strip, x, std::min(step, strip.size.width - x));
      const size_t start = out.bytes.size();
      if (layout_.compression != Compression::none) {
        predicted_.resize(raw.size());
        exr_predict(raw, predicted_.data());
        deflater_.stream(predicted_.view(), 2, out.bytes);
      }
      // Readers take a chunk of exactly the raw size for uncompressed.
      if (const size_t size = out.bytes.size() - start; size == 0 || size >= raw.size()) {
        out.bytes.resize(start);
        out.bytes.append(raw);
      }
      out.close(strip.level, x, strip.y);
    }
  }

  ByteSpan cut_tile(const Strip& strip, int x, int width) {
    if (width == strip.size.width) return strip.all();
    const size_t sample = depth_bytes(layout_.packing.depth);
    tile_.resize(0);
    for (size_t line = 0; line < strip.all().size(); line += strip.size.width * sample) {
      tile_.append(strip.all().subspan(line + x * sample, width * sample));
    }
    return tile_.view();
  }

  Deflater deflater_;
  Bytes tile_;
  Bytes predicted_;
};

class ExrEncoder final : public Encoder {
 public:
  ExrEncoder(OutputFile& file, const OutputLayout& layout)
      : file_(file),
        layout_(layout),
        spool_(file, layout.levels, [this](const auto& chunk, ByteSpan data) { write(chunk, data); }) {
    start();
    exr_context_t context = context_.get();
    int part = 0;
    check(exr_add_part(context, nullptr, is_tiled(layout) ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
    check(exr_initialize_required_attr_simple(
        context, part, layout.size.width, layout.size.height,
        layout.compression == Compression::none ? EXR_COMPRESSION_NONE : EXR_COMPRESSION_ZIP));
    if (const Size tile = chunk_size(layout); is_tiled(layout)) {
      check(
          exr_set_tile_descriptor(context, part, tile.width, tile.height, EXR_TILE_MIPMAP_LEVELS, EXR_TILE_ROUND_DOWN));
    }
    const exr_pixel_type_t type = layout.packing.depth == Depth::f16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
    for (const std::string& name : channel_names(layout.packing.channel_set())) {
      check(exr_add_channel(context, part, name.c_str(), type, {}, 1, 1));
    }
    if (!layout.description.empty()) check(exr_attr_set_string(context, part, "comments", layout.description.c_str()));
    check(exr_write_header(context));
  }

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<ExrCompressor>(layout_);
  }

  void append(const Chunks& chunks) override { spool_.append(chunks); }

  void finish() override {
    spool_.finish();
    // The library writes its offset table with the last chunk, and calls a file without it a success.
    int32_t expected = 0;
    check(exr_get_chunk_count(context_.get(), 0, &expected));
    check(expected == chunks_written_ ? EXR_ERR_SUCCESS : EXR_ERR_INCORRECT_CHUNK);
  }

 private:
  struct Finish {
    void operator()(exr_context_t context) const { exr_finish(&context); }
  };

  void start() {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.user_data = this;
    options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    options.write_fn = [](exr_const_context_t, void* user, const void* data, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t) -> int64_t {
      auto& self = *static_cast<ExrEncoder*>(user);
      const ByteSpan bytes(static_cast<const std::byte*>(data), size);
      const bool written = self.file_error_.attempt([&] { self.file_.write_at(offset, bytes); });
      return written ? static_cast<int64_t>(size) : -1;
    };
    exr_context_t context = nullptr;
    check(exr_start_write(&context, "normals", EXR_WRITE_FILE_DIRECTLY, &options));
    context_.reset(context);
  }

  void write(const Chunks::Chunk& chunk, ByteSpan data) {
    if (is_tiled(layout_)) {
      const Size tile = chunk_size(layout_);
      check(exr_write_tile_chunk(context_.get(), 0, chunk.x / tile.width, chunk.y / tile.height, chunk.level,
                                 chunk.level, data.data(), data.size()));
    } else {
      check(exr_write_scanline_chunk(context_.get(), 0, chunk.y, data.data(), data.size()));
    }
    ++chunks_written_;
  }

  void check(exr_result_t result) const {
    file_error_.rethrow();
    if (result != EXR_ERR_SUCCESS)
      throw Error(file_.name(), std::string("cannot write EXR: ") + exr_get_default_error_message(result));
  }

  OutputFile& file_;
  const OutputLayout& layout_;
  MipSpool spool_;
  HeldError file_error_;
  int32_t chunks_written_ = 0;
  std::unique_ptr<std::remove_pointer_t<exr_context_t>, Finish> context_;
};

}  // namespace

Writer exr_writer() {
  return {.name = "EXR",
          .extensions = {".exr"},
          .make_encoder = construct_encoder<ExrEncoder>,
          .depths = {Depth::f16, Depth::f32},
          .channel_sets = {kGrey, kGreyAlpha, kRg, kRgAlpha, kRgb, kRgba},
          .order = SampleOrder::by_channel_reversed,
          .mips = true};
}

}  // namespace normbake
