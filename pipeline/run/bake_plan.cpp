#include "pipeline/run/bake_plan.h"

#include "pipeline/formats/formats.h"
#include "pipeline/plan/bands.h"

namespace normbake {

BakePlan::BakePlan(const Scene& scene, const Rect& area, std::span<const Target> targets, uint64_t budget)
    : scene_(scene), surface_(scene.surface()), target_count_(targets.size()) {
  plan_pass(scene.north_up(), area, targets, budget);
  if (&scene.own_grid() != &scene.north_up()) plan_pass(scene.own_grid(), area, targets, budget);
}

void BakePlan::plan_pass(const SceneView& view, const Rect& area, std::span<const Target> targets, uint64_t budget) {
  const Kernel& kernel = *view.setup.kernel;
  Pass pass{.view = &view, .area = view.from_north_up.mirrored(area, surface_.size())};
  pass.band_rows = band_rows_for(area.width, kernel.footprint({area.x, area.y, area.width, 1}).rows);

  BakeTraits traits{
      .size = area.size(), .band_rows = pass.band_rows, .masked = view.setup.masked || surface_.may_have_nodata(area)};
  if (const std::optional<Georeference> place = surface_.georeference_of(area)) {
    const Orientation& turn = view.from_north_up;
    traits.georeference = place->flipped(area.size(), turn.columns_reversed, turn.rows_reversed);
  }
  if (const auto& globe = view.setup.globe) {
    traits.globe = {globe->first_longitude + pass.area.x * globe->longitude_step,
                    globe->first_latitude + pass.area.y * globe->latitude_step, globe->longitude_step,
                    globe->latitude_step};
  }
  for (size_t i = 0; i < targets.size(); ++i) {
    const Path& path = targets[i].path;
    const SceneView& its_view = writer_for(path).georeferenced ? scene_.own_grid() : scene_.north_up();
    if (&its_view != &view) continue;
    pass.outputs.push_back({path, plan_layout(path, targets[i].output->settings.output, traits)});
    pass.target_indices.push_back(i);
    for (const Plane* plane : pass.outputs.back().layout.packing.planes()) include_plane(*plane, pass.wanted);
  }
  if (pass.outputs.empty()) return;

  const MemoryPlan plan = plan_memory(*view.source, kernel, pass.area, pass.band_rows, pass.outputs, budget);
  if (plan.total_bytes >= memory_.total_bytes) memory_ = plan;
  pass.slots = plan.slots;
  passes_.push_back(std::move(pass));
}

void BakePlan::produce(const Pass& pass, int y, int rows, const PlaneSink& sink) const {
  const KernelSetup& setup = pass.view->setup;
  const Rect band{pass.area.x, pass.area.y + y, pass.area.width, rows};
  const Footprint footprint = setup.kernel->footprint(band);
  pass.view->source->prefetch(surface_.cache(), band.grown(footprint.columns, footprint.rows));
  const std::unique_ptr<RowReader> reader = pass.view->source->reader(surface_.cache());
  const KernelRowAdapter adapter(pass.wanted, band.width);
  setup.kernel->bake(*reader, band,
                     [&](int row, const NormalRow& normals) { sink(row - pass.area.y, adapter.planes_of(normals)); });
}

BandPass BakePlan::bands_of(const Pass& pass, Cancel cancel) const {
  return {.size = pass.area.size(),
          .band_rows = pass.band_rows,
          .slots = pass.slots,
          .produce = [this, &pass](int y, int rows, const PlaneSink& sink) { produce(pass, y, rows, sink); },
          .maps = {.height = surface_.meaning().values},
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
