#pragma once

#include <map>

#include "pipeline/formats/writer.h"
#include "pipeline/platform/plugin.h"

namespace normbake {

/// What a format without an encoder of its own asks of OpenImageIO.
struct OiioWriting {
  std::map<std::string, std::string> attributes;  ///< empty values are left out
  /// If set, it is called once OpenImageIO has written the whole file.
  void (*amend)(OutputFile& file, const OutputLayout& layout) = nullptr;
};

/// In the OpenImageIO plug-in.
extern "C" void normbake_make_oiio_encoder(OutputFile& file, const OutputLayout& layout, const OiioWriting& writing,
                                           std::unique_ptr<Encoder>& encoder);

/// Writes 8-bit samples in the format of the file's extension.
[[nodiscard]] inline std::unique_ptr<Encoder> make_oiio_encoder(OutputFile& file, const OutputLayout& layout,
                                                                const OiioWriting& writing) {
  std::unique_ptr<Encoder> encoder;
  NORMBAKE_PLUGIN("oiio", normbake_make_oiio_encoder)(file, layout, writing, encoder);
  return encoder;
}

}  // namespace normbake
