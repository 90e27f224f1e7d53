// The formats without a writer of our own. OpenImageIO compresses in the ordered stage, on one core.
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <exception>

#include "pipeline/formats/strip_compressor.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

/// OpenImageIO's writers overlook failed writes, so they write through this, which remembers one.
class CheckedProxy final : public OIIO::Filesystem::IOProxy {
 public:
  explicit CheckedProxy(const File& file) : IOProxy("normals", Write), file_(file) {}

  [[nodiscard]] const char* proxytype() const override { return "normbake"; }
  [[nodiscard]] size_t size() const override {
    return std::max<size_t>(file_.size(), pending_offset_ + pending_.size());
  }

  size_t write(const void* data, size_t size) override {
    const size_t written = pwrite(data, size, m_pos);
    m_pos += static_cast<int64_t>(size);
    return written;
  }

  size_t pwrite(const void* data, size_t size, int64_t offset) override {
    try {
      // Some writers hand over a few bytes at a time.
      if (offset != pending_offset_ + static_cast<int64_t>(pending_.size()) || pending_.size() > (1 << 20))
        write_pending(offset);
      pending_.append({static_cast<const std::byte*>(data), size});
    } catch (const Error&) {
      error_ = std::current_exception();
    }
    return size;
  }

  void write_pending(int64_t next_offset) {
    const ByteSpan bytes = pending_.view();
    pending_.resize(0);
    file_.write(std::exchange(pending_offset_, next_offset), bytes);
  }

  void check() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  const File& file_;
  Bytes pending_;
  int64_t pending_offset_ = 0;
  std::exception_ptr error_;
};

class OiioEncoder final : public Encoder {
 public:
  OiioEncoder(OutputFile& file, const OutputLayout& layout)
      : path_(file.file().name()), layout_(layout), proxy_(file.file()) {
    const std::string name = "normals" + lower_case(path_.extension().string());
    output_ = OIIO::ImageOutput::create(name, &proxy_);
    if (!output_) throw Error(path_, "this OpenImageIO cannot write the format (" + OIIO::geterror() + "); use PNG");
    output_->threads(1);

    OIIO::ImageSpec spec(layout.size.width, layout.size.height, layout.packing.channels(), OIIO::TypeDesc::UINT8);
    spec["oiio:UnassociatedAlpha"] = 1;
    const std::string_view format = output_->format_name();
    if (!layout.description.empty())
      spec[format == "targa" ? "targa:ImageID" : "ImageDescription"] = layout.description;
    if (format == "targa") spec["compression"] = layout.compression == Compression::none ? "none" : "rle";

    if (format == "jpeg") {
      spec["compression"] = layout.compression == Compression::small ? "jpeg:90" : "jpeg:98";
      spec["jpeg:subsampling"] = "4:4:4";  // the directions are in the chroma
    }
    check(output_->open(name, spec));
  }

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<StripCompressor>(layout_, 1);
  }

  void append(const Chunks& chunks) override {
    for (const Chunks::Chunk& row : chunks.list)
      check(output_->write_scanline(row.y, 0, OIIO::TypeDesc::UINT8, chunks.data(row).data()));
  }

  void finish() override {
    check(output_->close());
    if (std::string_view(output_->format_name()) == "bmp") append_description_to_bmp();
    proxy_.write_pending(0);
  }

 private:
  /// BMP has no place for text, but readers pass over what follows the pixels.
  void append_description_to_bmp() {
    constexpr int64_t kFileSizeAt = 2;
    const size_t end = proxy_.size();
    const auto size = static_cast<uint32_t>(end + layout_.description.size());
    proxy_.pwrite(layout_.description.data(), layout_.description.size(), static_cast<int64_t>(end));
    proxy_.pwrite(&size, sizeof size, kFileSizeAt);
    proxy_.check();
  }

  void check(bool succeeded) const {
    const std::string cause = output_->geterror();
    proxy_.check();
    if (!succeeded || !cause.empty()) throw Error(path_, "cannot write (" + cause + "); use PNG");
  }

  Path path_;
  const OutputLayout& layout_;
  CheckedProxy proxy_;
  std::unique_ptr<OIIO::ImageOutput> output_;
};

}  // namespace

void normbake_make_oiio_encoder(OutputFile& file, const OutputLayout& layout, std::unique_ptr<Encoder>& encoder) {
  encoder = std::make_unique<OiioEncoder>(file, layout);
}

}  // namespace normbake
