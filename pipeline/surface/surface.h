#pragma once

#include "pipeline/surface/mosaic.h"
#include "pipeline/surface/surface_request.h"
#include "pipeline/surface/survey/fills.h"
#include "pipeline/surface/survey/guard.h"
#include "pipeline/surface/survey/survey.h"

namespace normbake {

struct SurveyOptions {
  uint64_t memory = 0;
  Cancel cancel;
  Look look = Look::glance;  ///< as for `survey_channels`
};

/// The values of some files as one image, north up. The bakes of its tiles share it, and so share what is decoded.
class Surface {
 public:
  /// Reads the headers, and surveys all but the scale.
  Surface(SurfaceRequest request, const SurveyOptions& options);
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  /// Ends the survey. `relief` is what a kernel makes of elevation data. Returns whether that changed `meaning`.
  bool settle_scale(const std::optional<Relief>& relief);
  /// Call it after `settle_scale`. Without `fills`, none are looked for.
  [[nodiscard]] SourcePtr source(const std::optional<FillScale>& fills) const;

  /// Another quantity of the same files, such as their alpha.
  [[nodiscard]] SourcePtr source_by(const std::function<SampleRecipe(const ImageFile&)>& recipe_for) const;
  /// Adds the solution of `tilt` to the verdict, which then follows from every file.
  void note_tilt(double factor);

  [[nodiscard]] Size size() const { return layout_.size; }
  [[nodiscard]] const TileLayout& layout() const { return layout_; }
  [[nodiscard]] const std::vector<Raster>& rasters() const { return rasters_; }
  /// The first file's, to whose terms all others are brought.
  [[nodiscard]] const Interpretation& meaning() const { return meaning_; }
  [[nodiscard]] const Verdict& verdict() const { return verdict_; }
  /// The indices of the files that the survey has looked at.
  [[nodiscard]] const std::set<size_t>& consulted() const { return sampler_.consulted(); }
  [[nodiscard]] bool has_tile_address() const { return has_tile_address_; }
  [[nodiscard]] BlockCache& cache() const { return cache_; }

  /// The indices of the rasters that show in `area`, in ascending order.
  [[nodiscard]] std::vector<size_t> tiles_in(const Rect& area) const { return index_->tiles_in(area); }
  [[nodiscard]] bool has_file_in(const Rect& area) const { return !request_.is_tile_set || !tiles_in(area).empty(); }
  /// Where `area` lies. A tile keeps its file's own coordinates.
  [[nodiscard]] std::optional<Georeference> georeference_of(const Rect& area) const;
  /// Whether the input declares nodata, or no tile covers some of `area`.
  [[nodiscard]] bool may_have_nodata(const Rect& area) const;

 private:
  void open_rasters();
  void survey_and_lay_out(Look look);
  void lay_out();
  /// Empty unless the tiles are placed by their names.
  [[nodiscard]] std::vector<TileAddress> addresses() const;
  [[nodiscard]] Interpretation interpret(const ImageFile& file) const;
  void find_common_meaning();
  [[nodiscard]] SourcePtr source_of(const Raster& raster, const std::optional<FillScale>& fills) const;

  SurfaceRequest request_;
  SurveyOptions options_;
  mutable BlockCache cache_;
  std::vector<Raster> rasters_;
  Sampler sampler_;
  Verdict verdict_;
  TileLayout layout_;
  std::unique_ptr<TileIndex> index_;
  bool has_tile_address_ = false;
  Interpretation meaning_;
  double datum_ = 0;  ///< the value, in metres, that is taken for height 0
};

}  // namespace normbake
