#pragma once

#include "pipeline/surface/mosaic.h"
#include "pipeline/surface/surface_request.h"
#include "pipeline/surface/survey/fills.h"
#include "pipeline/surface/survey/guard.h"
#include "pipeline/surface/survey/survey.h"

namespace normbake {

class Regrid;

struct SurveyOptions {
  uint64_t memory = 0;
  Cancel cancel;
  Look look = Look::glance;  ///< as for `survey_channels`
};

/// The values of some files as one image, north up, on their own grid or another. The bakes of its tiles share it, and
/// so share what is decoded.
class Surface {
 public:
  struct Whole {
    Size size;
    std::optional<Georeference> georeference;
    Rect window;  ///< the surface's own pixels
  };

  /// Reads the headers, and surveys all but the scale.
  Surface(SurfaceRequest request, const SurveyOptions& options);
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface();

  /// Ends the survey. `relief` is what a kernel makes of elevation data. Returns whether that changed `meaning`.
  bool settle_scale(const std::optional<Relief>& relief);
  /// Of `whole`. Call it after `settle_scale`. Without `fills`, none are looked for.
  [[nodiscard]] SourcePtr source(const std::optional<FillScale>& fills) const;

  [[nodiscard]] Size size() const { return layout_.size; }
  [[nodiscard]] const TileLayout& layout() const { return layout_; }
  /// The grid that kernels work on. Under `bounds` it holds the data around the surface too.
  [[nodiscard]] const Whole& whole() const { return whole_; }
  /// Whether options or a mixed mosaic have given it a grid that is not simply its files'.
  [[nodiscard]] bool is_regridded() const { return regrid_ != nullptr; }
  /// Of a surface that was asked to lie on a web map.
  [[nodiscard]] const WebPlace& web_place() const;
  /// How many columns the first file is wide.
  [[nodiscard]] int tile_width() const;
  [[nodiscard]] const std::vector<Raster>& rasters() const { return rasters_; }
  /// The first file's, to whose terms all others are brought.
  [[nodiscard]] const Interpretation& meaning() const { return meaning_; }
  [[nodiscard]] const Verdict& verdict() const { return verdict_; }
  /// The indices of the files that the survey has looked at.
  [[nodiscard]] const std::set<size_t>& consulted() const { return sampler_.consulted(); }
  [[nodiscard]] bool has_tile_address() const { return has_tile_address_; }
  [[nodiscard]] BlockCache& cache() const { return cache_; }

  /// The indices of the rasters whose areas reach into `area`, in ascending order.
  [[nodiscard]] std::vector<size_t> tiles_in(const Rect& area) const { return index_->tiles_in(area); }
  /// Whether any file may show in `area`.
  [[nodiscard]] bool has_file_in(const Rect& area) const;
  /// Where the files lie that `part` of `whole` is made from, as text that changes if any of them moves.
  [[nodiscard]] std::string fingerprint(const Rect& part) const;
  /// Where `area` lies. A tile keeps its file's own coordinates.
  [[nodiscard]] std::optional<Georeference> georeference_of(const Rect& area) const;
  /// Whether the input declares nodata, or no tile covers some of `area`.
  [[nodiscard]] bool may_have_nodata(const Rect& area) const;

 private:
  void open_rasters();
  void survey_and_lay_out(Look look);
  [[nodiscard]] Tiles tiles() const;
  void lay_out();
  void choose_grid();
  /// Empty unless the tiles are placed by their names.
  [[nodiscard]] std::vector<TileAddress> addresses() const;
  [[nodiscard]] Interpretation interpret(const ImageFile& file) const;
  void find_common_meaning();
  [[nodiscard]] SourcePtr source_of(const Raster& raster, const std::optional<FillScale>& fills) const;
  [[nodiscard]] SourcePtr source_of_layers(const std::optional<FillScale>& fills) const;
  /// The stored values that are not below sea level.
  [[nodiscard]] ValueRange dry_values(double sea_level) const;

  SurfaceRequest request_;
  SurveyOptions options_;
  mutable BlockCache cache_;
  std::vector<Raster> rasters_;
  Sampler sampler_;
  Verdict verdict_;
  std::vector<TileLayer> layers_;  ///< until the grid is chosen
  std::unique_ptr<Regrid> regrid_;
  TileLayout layout_;
  Whole whole_;
  std::unique_ptr<TileIndex> index_;
  double relief_pixel_ = 0;  ///< the longer side, in metres, of the pixel that the kernel measures fills on
  bool has_tile_address_ = false;
  Interpretation meaning_;
  double datum_ = 0;  ///< the value, in metres, that is taken for height 0
};

}  // namespace normbake
