#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/pack/vector_format.h"
#include "normbake/spherical.h"
#include "pipeline/formats/content.h"
#include "pipeline/platform/file.h"
#include "pipeline/text/names.h"

namespace normbake {

extern const Names<Convention> kConventionNames;
extern const Names<UpAxis> kUpAxisNames;
extern const Names<Encoding> kEncodingNames;
extern const Names<Range> kRangeNames;
/// "none", which is null, and every map of one value.
extern const Names<const Map*> kAlphaNames;
extern const Names<Depth> kDepthNames;

/// "x,-y,z". Each axis appears once.
[[nodiscard]] std::optional<Swizzle> parse_swizzle(std::string_view text);
[[nodiscard]] std::string to_text(const Swizzle& swizzle);

/// What an output's metadata says about what it holds, so that it can be read back.
struct OutputRecord {
  Content content;
  VectorFormat vectors;
  std::optional<ValueRange> stretch;
  const Map* alpha = nullptr;
  std::optional<Graticule> globe;  ///< of an object-space planet

  /// "normbake: convention=opengl encoding=xyz" or "normbake: map=slope", and whatever else is not the default.
  [[nodiscard]] std::string to_text() const;
  /// Nothing if normbake did not write the text.
  [[nodiscard]] static std::optional<OutputRecord> parse(std::string_view text);
};

/// The record of a format that keeps it in its last bytes, or nothing.
[[nodiscard]] std::string record_at_end_of(const File& file);

}  // namespace normbake
