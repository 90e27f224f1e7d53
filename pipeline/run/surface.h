#pragma once

#include "pipeline/job/job.h"
#include "pipeline/read/tile_layout.h"
#include "pipeline/run/kernel_setup.h"

namespace normbake {

/// The files of one surface: none for a sphere, one image, or a tile set.
struct SurfaceFiles {
  const Job* job = nullptr;
  std::vector<InputMatch> files;
  bool is_tile_set = false;
};

/// A surface with its kernel, seen one way round.
struct SurfaceView {
  Orientation from_north_up;
  SourcePtr source;
  std::optional<Georeference> georeference;
  KernelSetup setup;
};

/// A surface whose headers have been read. The bakes of its tiles share it, and so share what is decoded.
class Surface {
 public:
  /// `files` outlives the surface.
  Surface(const SurfaceFiles& files, Cancel cancel);

  [[nodiscard]] Size size() const { return layout_.size; }
  /// Of each file, in the north-up view.
  [[nodiscard]] const std::vector<Rect>& tile_areas() const { return layout_.areas; }
  [[nodiscard]] const std::vector<Raster>& rasters() const { return rasters_; }
  [[nodiscard]] const Interpretation& meaning() const { return facts_.meaning; }
  [[nodiscard]] BlockCache& cache() const { return *cache_; }

  [[nodiscard]] const SurfaceView& north_up() const { return views_.front(); }
  /// As the input's georeferencing has it. Usually the same view.
  [[nodiscard]] const SurfaceView& own_grid() const { return views_.back(); }

  /// Where `area` (north up) lies, as `view` sees it. A tile keeps its file's own coordinates.
  [[nodiscard]] std::optional<Georeference> place_of(const SurfaceView& view, const Rect& area) const;

  /// Whether the input declares nodata, or no tile covers some of `area`.
  [[nodiscard]] bool may_have_nodata(const Rect& area) const;

 private:
  void open_rasters();
  void lay_out();
  [[nodiscard]] Solid choose_solid() const;
  [[nodiscard]] Interpretation interpret(const ImageFile& file) const;
  [[nodiscard]] SourcePtr make_source();
  void add_view(const SourcePtr& north_up, Orientation orientation);

  const SurfaceFiles& files_;
  const Settings& settings_;
  Cancel cancel_;
  std::unique_ptr<BlockCache> cache_;
  std::vector<Raster> rasters_;
  TileLayout layout_;
  SurfaceFacts facts_;
  std::vector<SurfaceView> views_;
};

}  // namespace normbake
