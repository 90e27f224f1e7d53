#include "pipeline/formats/mip_levels.h"

#include <fmt/core.h>

#include <map>

#include "pipeline/formats/dds/dds_decoder.h"
#include "pipeline/formats/ktx2/ktx2_decoder.h"
#include "pipeline/formats/oiio/oiio_decoder.h"
#include "pipeline/formats/reader.h"
#include "pipeline/formats/tiff/tiff_decoder.h"
#include "pipeline/platform/plugin.h"

namespace normbake {
namespace {

/// Null if the file has no such level. Level 0 is the base.
using OpenLevel = std::unique_ptr<Decoder>(const Path&, const Metadata& base, int level);

std::unique_ptr<Decoder> open_with_oiio(const Path& path, const char* format, int level) {
  std::unique_ptr<Decoder> decoder;
  NORMBAKE_PLUGIN("oiio", normbake_open_oiio_level)(path, format, level, decoder);
  return decoder;
}

std::unique_ptr<Decoder> exr_level(const Path& path, const Metadata& /*base*/, int level) {
  // Only a tiled file has levels, and its flags tell that without the plug-in.
  constexpr size_t kFlagsByte = 5;
  constexpr unsigned kIsTiled = 0x2;
  const auto flags = static_cast<uint8_t>(File::for_reading(path).read_text(kFlagsByte + 1).back());
  return (flags & kIsTiled) != 0 ? open_with_oiio(path, "openexr", level) : nullptr;
}

std::unique_ptr<Decoder> tiff_level(const Path& path, const Metadata& base, int level) {
  return open_tiff_overview(path, level, base.nodata.value_or(0), base.mask_channel >= 0);
}

/// By `Metadata::format`, which also tells who has read the base.
const std::map<std::string_view, OpenLevel*>& level_openers() {
  static const std::map<std::string_view, OpenLevel*> table{
      {"DDS", [](const Path& path, const Metadata&, int level) { return open_dds_level(path, level); }},
      {"dds", [](const Path& path, const Metadata&, int level) { return open_with_oiio(path, "dds", level); }},
      {"KTX2", [](const Path& path, const Metadata&, int level) { return open_ktx2_level(path, level); }},
      {"openexr", exr_level},
      {"TIFF", tiff_level},
      {"GeoTIFF", tiff_level},
  };
  return table;
}

}  // namespace

std::vector<ImageFile> mip_levels_of(const ImageFile& base) {
  constexpr int kMostLevels = 30;  // far more than any side needs, whatever a header claims
  const auto entry = level_openers().find(base.metadata.format);
  std::vector<ImageFile> levels;
  if (entry == level_openers().end()) return levels;
  for (int level = 1; level <= kMostLevels; ++level) {
    ImageFile image = base;
    image.opener = [open = entry->second, metadata = base.metadata, level](const Path& path) {
      return open(path, metadata, level);
    };
    const std::unique_ptr<Decoder> decoder = image.open();
    if (!decoder) break;
    image.layout = decoder->layout();
    if (image.layout.channels != base.layout.channels)
      throw Error(base.path, fmt::format("its mip level {} has other channels than its base; export it again", level));
    image.block = cache_block(image.layout);
    levels.push_back(std::move(image));
  }
  return levels;
}

}  // namespace normbake
