#include "tools/samples/repeated_tiff.h"

#include <tiffio.h>
#include <zlib.h>

#include <cmath>
#include <memory>
#include <stdexcept>

#include "tools/samples/surfaces.h"

namespace normbake::samples {

void write_repeated_tiff(const std::filesystem::path& path, int tiles) {
  constexpr int kSide = 256;
  std::vector<uint16_t> codes;
  for (const float value : make_surface("panels", {kSide, kSide}))
    codes.push_back(static_cast<uint16_t>(std::lround(value * 65535)));
  uLongf length = compressBound(2 * codes.size());
  std::vector<Bytef> packed(length);
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "w8"), TIFFClose);
  bool written =
      tiff && compress(packed.data(), &length, reinterpret_cast<const Bytef*>(codes.data()), 2 * codes.size()) == Z_OK;
  for (const auto& [tag, value] :
       {std::pair{TIFFTAG_IMAGEWIDTH, tiles * kSide}, std::pair{TIFFTAG_IMAGELENGTH, tiles * kSide},
        std::pair{TIFFTAG_TILEWIDTH, kSide}, std::pair{TIFFTAG_TILELENGTH, kSide}, std::pair{TIFFTAG_BITSPERSAMPLE, 16},
        std::pair{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
        std::pair{TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}}) {
    written = written && TIFFSetField(tiff.get(), tag, value) == 1;
  }
  for (int tile = 0; written && tile < tiles * tiles; ++tile)
    written = TIFFWriteRawTile(tiff.get(), tile, packed.data(), static_cast<tmsize_t>(length)) > 0;
  if (!written || TIFFFlush(tiff.get()) != 1) throw std::runtime_error(path.string() + ": cannot write");
}

}  // namespace normbake::samples
