#include "pipeline/inspect/preview.h"

#include "pipeline/inspect/map_file.h"
#include "pipeline/inspect/terrain_picture.h"
#include "pipeline/inspect/value_picture.h"

namespace normbake {
namespace {

Picture paint_lit(const ReducedNormals& reduced) {
  Picture picture{.size = reduced.size()};
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const Cell& cell = reduced.at(x, y);
      const float grey = 0.06F + 0.94F * light_of(cell);
      picture.at(x, y) = blend(kBackground, {grey, grey, grey}, std::min(1.0F, cell.mask));
    }
  }
  return picture;
}

Picture paint_normals(const NormalMap& map, const PreviewSettings& settings, const InspectOptions& options) {
  VectorFormat undo = map.format().vectors;
  undo.convention = settings.convention.value_or(undo.convention);
  const ReducedNormals reduced(map, undo, settings.longest_side, options);
  return reduced.is_two_dimensional() ? paint_terrain(reduced, settings.longest_side) : paint_lit(reduced);
}

void save(const Picture& picture, const Path& path, Cancel cancel) {
  const int width = picture.size.width;
  BandPass pass{.size = picture.size, .band_rows = band_rows_for(width, 0), .cancel = cancel};
  pass.produce = [&](int top, int rows, const PlaneSink& sink) {
    const ColorRow colors(width);
    for (int y = top; y < top + rows; ++y) {
      for (int x = 0; x < width; ++x) colors.set(x, picture.at(x, y));
      sink(y, colors.planes());
    }
  };
  write_picture(path, pass);
}

}  // namespace

void write_preview(const PreviewSettings& settings, const InspectOptions& options, FilePreview& result) {
  const MapFile map = MapFile::open(result.path, options);
  if (map.meaning().kind == Meaning::Kind::picture) throw Error(result.path, "is a picture already; name a map");
  const ValueSet values = map.values();
  const Picture picture = values.channels.empty()
                              ? paint_normals(*map.vectors(), settings, options)
                              : paint_values(values, settings.longest_side, settings.stretch, options, result.legend);
  save(picture, result.picture, options.cancel);
  result.size = picture.size;
}

}  // namespace normbake
