#pragma once

#include <optional>
#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

/// The files whose name starts with the image's stem and a dot, in any letter case; the image too. Those that spell
/// the stem as the image does come first. Each folder is listed once.
[[nodiscard]] std::vector<Path> siblings_of(const Path& image);

/// The files beside an image that change its meaning.
struct SideFiles {
  std::optional<Path> aux_xml;
  std::optional<Path> mask;
  std::optional<Path> tab;
  std::optional<Path> world;
  std::optional<Path> prj;

  [[nodiscard]] static SideFiles of(const Path& image);
  [[nodiscard]] std::vector<Path> all() const;
};

/// The `.hdr` that may describe a file of samples, if there is one.
[[nodiscard]] std::optional<Path> header_beside(const Path& image);

/// Whether a reader might open a file of this name beside an image.
[[nodiscard]] bool could_be_side_file(const Path& path);

/// Whether a name is that of a side file or an overview, and so of no image.
[[nodiscard]] bool is_side_file(const Path& path);

}  // namespace normbake
