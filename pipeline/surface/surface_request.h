#pragma once

#include <optional>
#include <span>
#include <string>

#include "pipeline/formats/read_settings.h"
#include "pipeline/geo/grid_settings.h"
#include "pipeline/surface/survey/verdict.h"
#include "pipeline/surface/tile_settings.h"
#include "pipeline/text/fields.h"

namespace normbake {

struct ImageFile;

/// A file, with what its name gives to placeholders.
struct InputMatch {
  std::string path;  ///< a `Path` takes several times the memory
  Fields fields;
};

/// What a kernel takes its input for.
enum class InputRole { none, heights, mask };

/// What a kernel's own options say about its input. Each role has its members.
struct InputHints {
  Size size;                     ///< none: that of the image
  bool has_ground_size = false;  ///< heights: the user gives one
  std::optional<Solid> solid;    ///< mask
  double threshold = 0.5;        ///< mask: a value from this one up is light, or opaque
};

/// All that a surface is made from.
struct SurfaceRequest {
  std::span<const InputMatch> files;  ///< none, one image, or a tile set
  bool is_tile_set = false;
  const ImageFile* in_memory = nullptr;  ///< what stands for the one file
  InputRole role = InputRole::heights;
  InputHints hints;
  ReadSettings read;
  TileSettings tiles;
  GridSettings grid;
  std::optional<WebGrid> web;
  std::optional<Verdict> verdict;  ///< of an earlier survey of the same files, which spares this one
};

}  // namespace normbake
