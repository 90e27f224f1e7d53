#include "pipeline/run/reading.h"

#include <cmath>

#include "pipeline/plan/bands.h"

namespace normbake {
namespace {

/// Adds a plane to the rows of one band, from a source that lies on the input pixel for pixel. NaN becomes 0.
class Overlay {
 public:
  Overlay(const Plane& plane, SourcePtr source, BlockCache& cache, const ValueMap& values, const Rect& band)
      : plane_(plane),
        values_(values),
        source_(std::move(source)),
        reader_(source_->reader(cache)),
        x_(band.x),
        stored_(band.width),
        row_(band.width, 1) {
    source_->prefetch(cache, band);
  }

  void add_to(int y, PlaneRow& row) {
    reader_->read(x_, y, stored_);
    std::ranges::transform(stored_, row_[0], [values = values_](double stored) {
      return std::isnan(stored) ? 0 : static_cast<float>(values(stored));
    });
    row.add(plane_, {row_[0]});
  }

 private:
  const Plane& plane_;
  ValueMap values_;
  SourcePtr source_;
  std::unique_ptr<RowReader> reader_;
  int x_;
  std::vector<double> stored_;
  Rows<float> row_;
};

/// From what the surface yields to a texture's values, or to metres.
ValueMap heights_of(const Interpretation& meaning) {
  return meaning.elevation ? meaning.values.then({.scale = meaning.metres.value_or(1)}) : meaning.values;
}

Rect first_row_of(const Rect& area) { return {area.x, area.y, area.width, 1}; }

int horizon_radius_of(const JobOutput& output) {
  const OutputSettings& settings = output.settings.output;
  return needs_horizons(settings.planes()) ? settings.occlusion_radius : 0;
}

}  // namespace

bool Reading::suits(const JobOutput& output) const {
  const int radius = horizon_radius_of(output);
  const RoughnessImage* roughness = scene_->roughness_of(output);
  const bool radius_fits = radius == 0 || horizon_radius_ == 0 || horizon_radius_ == radius;
  return radius_fits && (roughness == nullptr || roughness_ == nullptr || roughness_ == roughness);
}

void Reading::add(const JobOutput& output, const Planes& planes) {
  if (const int radius = horizon_radius_of(output); radius > 0) horizon_radius_ = radius;
  if (const RoughnessImage* roughness = scene_->roughness_of(output)) roughness_ = roughness;
  for (const Plane* plane : planes_to_give(planes)) include_plane(*plane, wanted_);
}

int Reading::band_rows(const Rect& area) const {
  // The coarse grids of horizons make every band start well above its first row.
  constexpr int kLeastHaloOfHorizons = 128;
  const int halo = baker().footprint(first_row_of(area)).rows;
  return band_rows_for(area.width, horizon_radius_ > 0 ? std::max(halo, kLeastHaloOfHorizons) : halo);
}

uint64_t Reading::reserve_roughness(const Rect& area) const {
  if (roughness_ == nullptr) return 0;
  const uint64_t bytes = roughness_->source()->block_bytes(area);
  roughness_->cache().reserve(bytes);
  return bytes;
}

void Reading::produce(const Rect& band, const PlaneSink& sink) const {
  const Source& source = *view_->source;
  BlockCache& cache = scene_->surface().cache();
  const PlaneBaker planes = baker();
  const Footprint footprint = planes.footprint(band);
  source.prefetch(cache, band.grown(footprint.columns, footprint.rows));
  std::vector<Overlay> overlays;
  if (roughness_ != nullptr) {
    overlays.emplace_back(kPaintedRoughnessPlane, oriented(roughness_->source(), view_->from_north_up),
                          roughness_->cache(), roughness_->values(), band);
  }
  if (holds_plane(wanted_, kSourceAlphaPlane))
    overlays.emplace_back(kSourceAlphaPlane, view_->alpha, cache, ValueMap{}, band);

  const auto open_reader = [&] { return view_->reader(cache); };
  if (overlays.empty()) return planes.bake(open_reader, band, sink);
  planes.bake(open_reader, band, [&](int y, PlaneRow row) {
    for (Overlay& overlay : overlays) overlay.add_to(y, row);
    sink(y, row);
  });
}

BakeTraits bake_traits(const Scene& scene, const SceneView& view, const Rect& area) {
  const Surface& surface = scene.surface();
  const KernelSetup& setup = view.setup;
  const Orientation& turn = view.from_north_up;
  BakeTraits traits{
      .size = area.size(),
      .band_rows = band_rows_for(area.width, setup.kernel->footprint(first_row_of(view.area_of(area))).rows),
      .masked = setup.masked || surface.may_have_nodata(area),
      .heights = heights_of(surface.meaning()),
      .is_elevation = surface.meaning().elevation,
      .input_record = setup.input_record};
  if (const std::optional<Georeference> place = surface.georeference_of(area))
    traits.georeference = place->flipped(area.size(), turn.columns_reversed, turn.rows_reversed);
  if (const auto& globe = setup.globe) {
    const Rect seen = view.area_of(area);
    traits.globe = {globe->first_longitude + seen.x * globe->longitude_step,
                    globe->first_latitude + seen.y * globe->latitude_step, globe->longitude_step, globe->latitude_step};
  }
  return traits;
}

}  // namespace normbake
