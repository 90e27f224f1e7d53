#include "pipeline/formats/tiff/tiff_checksums.h"

#include "pipeline/formats/tiff/tiff_blocks.h"
#include "pipeline/formats/tiff/tiff_decoder.h"

namespace normbake {
namespace {

/// Verifies the blocks whose top row lies in `area`, so that a strip that is read in parts is inflated once.
/// Returns whether one holds more than its pixels.
bool verify_area(TiffBlocks& blocks, const Rect& area) {
  if (!is_deflated(blocks.tiff())) return false;
  const Size block = blocks.block_size();
  const bool tiled = TIFFIsTiled(blocks.tiff()) != 0;
  bool padded = false;
  for (int y = divide_up(area.y, block.height) * block.height; y < area.bottom(); y += block.height) {
    const int rows = tiled ? block.height : std::min(block.height, blocks.image_size().height - y);
    for (int x = area.x - area.x % block.width; x < area.right(); x += block.width) {
      for (int plane = 0; plane < blocks.planes(); ++plane) {
        padded |= blocks.verify(blocks.index_at(x, y, plane)) > rows * blocks.row_bytes();
      }
    }
  }
  return padded;
}

Error padded_strip(const Path& path) {
  return {path, "its last strip is padded, which GDAL misreads; bake this file by itself, or export it again in tiles"};
}

class VerifyingDecoder final : public Decoder {
 public:
  VerifyingDecoder(std::unique_ptr<Decoder> decoder, const Path& path)
      : decoder_(std::move(decoder)), pixels_(path, 0) {
    layout_ = decoder_->layout();
    if (const int mask = examine_tiff(path).mask_directory; mask > 0) mask_.emplace(path, mask);
  }

  [[nodiscard]] Metadata metadata() const override { return decoder_->metadata(); }

  void read(const Rect& area, std::byte* out) override {
    // Row by row, libtiff reads a padded strip rightly.
    if (verify_area(pixels_, area) && layout_.block.height > 1) throw padded_strip(pixels_.file().name());
    if (mask_) verify_area(*mask_, area.clipped(Rect::of(mask_->image_size())));
    decoder_->read(area, out);
  }

 private:
  std::unique_ptr<Decoder> decoder_;
  TiffBlocks pixels_;
  std::optional<TiffBlocks> mask_;
};

}  // namespace

void verify_tiff_checksums(const Path& path) {
  const File file = File::for_reading(path);
  if (const std::string order = file.read_text(2); order != "II" && order != "MM") return;
  const TiffHandle handle(file, kTiffReadMode);
  int directory = 0;
  do {
    if (is_deflated(handle.get())) {
      TiffBlocks blocks(path, directory);
      if (verify_area(blocks, Rect::of(blocks.image_size()))) throw padded_strip(path);
    }
    ++directory;
  } while (TIFFReadDirectory(handle.get()) == 1);
}

void verify_tiff_checksums(const Path& path, const Rect& area) {
  TiffBlocks blocks(path, 0);
  const int above = area.y % blocks.block_size().height;
  const Rect from_block_top{area.x, area.y - above, area.width, area.height + above};
  if (verify_area(blocks, from_block_top.clipped(Rect::of(blocks.image_size())))) throw padded_strip(path);
}

std::unique_ptr<Decoder> with_tiff_checksums(std::unique_ptr<Decoder> decoder, const Path& path) {
  return std::make_unique<VerifyingDecoder>(std::move(decoder), path);
}

}  // namespace normbake
