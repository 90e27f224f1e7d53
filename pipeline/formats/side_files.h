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

/// The sibling that has this extension, in lower case here, in place of the image's.
[[nodiscard]] std::optional<Path> sibling_ending_in(const Path& image, const std::string& extension);

/// The `hdr.adf` of an Arc/Info grid, which stands for its whole folder.
[[nodiscard]] std::optional<Path> grid_in_folder(const Path& folder);

/// What `{stem}` is for an input: its name without extensions of format and archive, or an Arc/Info grid's folder.
[[nodiscard]] std::string stem_of_input(const Path& path);

/// Whether a file is no input of its own, though its name fits `pattern`, the last part of a glob.
[[nodiscard]] bool is_passed_over(const Path& path, std::string_view pattern);

/// Whether a reader might open a file of this name beside an image.
[[nodiscard]] bool could_be_side_file(const Path& path);

/// Whether a name is that of a side file or an overview, and so of no image.
[[nodiscard]] bool is_side_file(const Path& path);

}  // namespace normbake
