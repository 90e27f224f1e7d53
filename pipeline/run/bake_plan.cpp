#include "pipeline/run/bake_plan.h"

#include "pipeline/formats/formats.h"
#include "pipeline/plan/bands.h"

namespace normbake {

namespace {

/// Adds an image of roughness to the rows of one band.
class RoughnessRows {
 public:
  RoughnessRows(const RoughnessImage& image, const Orientation& turn, const Rect& band)
      : values_(image.values()),
        source_(oriented(image.source(), turn)),
        reader_(source_->reader(image.cache())),
        x_(band.x),
        stored_(band.width),
        row_(band.width, 1) {
    source_->prefetch(image.cache(), band);
  }

  void add_to(int y, PlaneRow& row) {
    reader_->read(x_, y, stored_);
    std::ranges::transform(stored_, row_[0], [&](double stored) { return static_cast<float>(values_(stored)); });
    row.add(kPaintedRoughnessPlane, {row_[0]});
  }

 private:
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

}  // namespace

BakePlan::BakePlan(const Scene& scene, const Rect& area, std::span<const Target> targets, uint64_t budget)
    : scene_(scene), surface_(scene.surface()), target_count_(targets.size()) {
  for (size_t i = 0; i < targets.size(); ++i) {
    Pass& pass = pass_for(targets[i], area);
    const OutputLayout layout = plan_layout(targets[i].path, targets[i].output->settings.output, traits_of(pass, area));
    for (const Plane* plane : planes_to_give(layout.planes())) include_plane(*plane, pass.wanted);
    pass.outputs.push_back({targets[i].path, layout});
    pass.target_indices.push_back(i);
  }
  for (Pass& pass : passes_) fit_into(budget, pass);
}

BakePlan::Pass& BakePlan::pass_for(const Target& target, const Rect& area) {
  const OutputSettings& settings = target.output->settings.output;
  const SceneView& view = writer_for(target.path).georeferenced ? scene_.own_grid() : scene_.north_up();
  const int radius = needs_horizons(settings.planes()) ? settings.occlusion_radius : 0;
  const RoughnessImage* roughness = scene_.roughness_of(*target.output);
  auto pass = std::ranges::find_if(passes_, [&](const Pass& known) {
    const bool radius_fits = radius == 0 || known.horizon_radius == 0 || known.horizon_radius == radius;
    const bool roughness_fits = roughness == nullptr || known.roughness == nullptr || known.roughness == roughness;
    return known.view == &view && radius_fits && roughness_fits;
  });
  if (pass == passes_.end())
    pass = passes_.insert(pass, {.view = &view, .area = view.from_north_up.mirrored(area, surface_.size())});
  if (radius > 0) pass->horizon_radius = radius;
  if (roughness != nullptr) pass->roughness = roughness;
  return *pass;
}

/// They follow from the kernel alone, so that no output's bytes depend on the job's other outputs.
BakeTraits BakePlan::traits_of(const Pass& pass, const Rect& area) const {
  const KernelSetup& setup = pass.view->setup;
  BakeTraits traits{.size = area.size(),
                    .band_rows = band_rows_for(area.width, setup.kernel->footprint(first_row_of(area)).rows),
                    .masked = setup.masked || surface_.may_have_nodata(area),
                    .heights = heights_of(surface_.meaning()),
                    .is_elevation = surface_.meaning().elevation};
  if (const std::optional<Georeference> place = surface_.georeference_of(area)) {
    const Orientation& turn = pass.view->from_north_up;
    traits.georeference = place->flipped(area.size(), turn.columns_reversed, turn.rows_reversed);
  }
  if (const auto& globe = setup.globe) {
    traits.globe = {globe->first_longitude + pass.area.x * globe->longitude_step,
                    globe->first_latitude + pass.area.y * globe->latitude_step, globe->longitude_step,
                    globe->latitude_step};
  }
  return traits;
}

void BakePlan::fit_into(uint64_t budget, Pass& pass) {
  const PlaneBaker baker = pass.baker();
  pass.band_rows = band_rows_for(pass.area.width, baker.footprint(first_row_of(pass.area)).rows);
  for (const PlannedOutput& output : pass.outputs) pass.band_rows = std::max(pass.band_rows, output.layout.band_rows);

  uint64_t roughness_bytes = 0;
  if (pass.roughness != nullptr) {
    const int rows = (slots_for(pass.area.height, pass.band_rows) + 1) * pass.band_rows;
    roughness_bytes = pass.roughness->source()->block_bytes({pass.area.x, pass.area.y, pass.area.width, rows});
    pass.roughness->cache().reserve(roughness_bytes);
  }
  MemoryPlan plan = plan_memory(*pass.view->source, baker, pass.area, pass.band_rows, pass.outputs,
                                budget - std::min(budget, roughness_bytes));
  plan.total_bytes += roughness_bytes;
  if (plan.total_bytes >= memory_.total_bytes) memory_ = plan;
  pass.slots = plan.slots;
}

void BakePlan::produce(const Pass& pass, int y, int rows, const PlaneSink& sink) const {
  const Source& source = *pass.view->source;
  const PlaneBaker baker = pass.baker();
  const Rect band{pass.area.x, pass.area.y + y, pass.area.width, rows};
  const Footprint footprint = baker.footprint(band);
  source.prefetch(surface_.cache(), band.grown(footprint.columns, footprint.rows));
  std::optional<RoughnessRows> roughness;
  if (pass.roughness != nullptr) roughness.emplace(*pass.roughness, pass.view->from_north_up, band);
  const auto open_reader = [&] { return source.reader(surface_.cache()); };
  baker.bake(open_reader, band, [&](int row, PlaneRow planes) {
    if (roughness) roughness->add_to(row, planes);
    sink(row - pass.area.y, planes);
  });
}

BandPass BakePlan::bands_of(const Pass& pass, Cancel cancel) const {
  return {.size = pass.area.size(),
          .band_rows = pass.band_rows,
          .slots = pass.slots,
          .produce = [this, &pass](int y, int rows, const PlaneSink& sink) { produce(pass, y, rows, sink); },
          .cancel = cancel};
}

void BakePlan::run_into(const std::function<std::unique_ptr<Encoder>(const OutputLayout&)>& make_encoder,
                        Cancel cancel) const {
  const Pass& pass = passes_.front();
  const OutputLayout& layout = pass.outputs.front().layout;
  const std::unique_ptr<Encoder> encoder = make_encoder(layout);
  run_band_pass(bands_of(pass, cancel), std::array{BandOutput{.layout = layout, .encoder = *encoder}});
}

std::vector<std::unique_ptr<OpenOutput>> BakePlan::run(const std::function<void(double)>& on_progress, Cancel cancel,
                                                       Hashing hashing) const {
  std::vector<std::unique_ptr<OpenOutput>> finished(target_count_);
  for (const Pass& pass : passes_) {
    std::vector<std::unique_ptr<OpenOutput>> outputs;
    std::vector<BandOutput> band_outputs;
    for (const auto& [path, layout] : pass.outputs) {
      outputs.push_back(std::make_unique<OpenOutput>(path, layout, hashing));
      band_outputs.push_back(outputs.back()->band_output());
    }
    const double share_of_row = 1.0 / pass.area.height / static_cast<double>(passes_.size());
    BandPass bands = bands_of(pass, cancel);
    bands.on_written = [&](int rows) { on_progress(rows * share_of_row); };
    run_band_pass(bands, band_outputs);
    for (size_t i = 0; i < outputs.size(); ++i) {
      outputs[i]->encoder.reset();  // with all that it holds
      finished[pass.target_indices[i]] = std::move(outputs[i]);
    }
  }
  return finished;
}

}  // namespace normbake
