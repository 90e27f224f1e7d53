#include "pipeline/run/bake_plan.h"

#include "pipeline/formats/formats.h"
#include "pipeline/plan/bands.h"

namespace normbake {

BakePlan::BakePlan(const Scene& scene, const Rect& area, std::span<const Target> targets, uint64_t budget)
    : scene_(scene), target_count_(targets.size()) {
  for (size_t i = 0; i < targets.size(); ++i) {
    Pass& pass = pass_for(targets[i], area);
    const BakeTraits traits = bake_traits(scene, pass.reading.view(), area);
    const OutputLayout layout = plan_layout(targets[i].path, targets[i].output->settings.output, traits);
    pass.reading.add(*targets[i].output, layout.planes());
    pass.outputs.push_back({targets[i].path, layout});
    pass.target_indices.push_back(i);
  }
  for (Pass& pass : passes_) fit_into(budget, pass);
}

BakePlan::Pass& BakePlan::pass_for(const Target& target, const Rect& area) {
  const SceneView& view = writer_for(target.path).georeferenced ? scene_.own_grid() : scene_.north_up();
  const auto pass = std::ranges::find_if(passes_, [&](const Pass& known) {
    return &known.reading.view() == &view && known.reading.suits(*target.output);
  });
  if (pass != passes_.end()) return *pass;
  return passes_.emplace_back(Pass{.reading = Reading(scene_, view), .area = view.area_of(area)});
}

void BakePlan::fit_into(uint64_t budget, Pass& pass) {
  const Reading& reading = pass.reading;
  pass.band_rows = reading.band_rows(pass.area);
  for (const PlannedOutput& output : pass.outputs) pass.band_rows = std::max(pass.band_rows, output.layout.band_rows);

  const int rows_in_flight = (slots_for(pass.area.height, pass.band_rows) + 1) * pass.band_rows;
  const uint64_t roughness_bytes =
      reading.reserve_roughness({pass.area.x, pass.area.y, pass.area.width, rows_in_flight});
  MemoryPlan plan = plan_memory(*reading.view().source, reading.baker(), pass.area, pass.band_rows, pass.outputs,
                                budget - std::min(budget, roughness_bytes));
  plan.total_bytes += roughness_bytes;
  if (plan.total_bytes >= memory_.total_bytes) memory_ = plan;
  pass.slots = plan.slots;
}

BandPass BakePlan::bands_of(const Pass& pass, Cancel cancel) {
  const auto produce = [&pass](int y, int rows, const PlaneSink& sink) {
    pass.reading.produce({pass.area.x, pass.area.y + y, pass.area.width, rows},
                         [&](int row, const PlaneRow& planes) { sink(row - pass.area.y, planes); });
  };
  return {
      .size = pass.area.size(), .band_rows = pass.band_rows, .slots = pass.slots, .produce = produce, .cancel = cancel};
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
