#include "pipeline/run/bake.h"

#include "pipeline/write/formats.h"

namespace normbake {
namespace {

/// Stops a bake whose default amplitude turns out to be wrong for its values.
class GuardedReader final : public RowReader {
 public:
  GuardedReader(std::unique_ptr<RowReader> inner, double limit, KernelKind kernel)
      : inner_(std::move(inner)), limit_(limit), kernel_(kernel) {}

  void read(int x, int y, std::span<double> out) override {
    inner_->read(x, y, out);
    if (any_beyond(out, limit_)) throw elevation_in_texture(kernel_);
  }

 private:
  std::unique_ptr<RowReader> inner_;
  double limit_;
  KernelKind kernel_;
};

}  // namespace

Bake::Bake(const Surface& surface, KernelKind kernel, const Rect& area, std::span<const Target> targets,
           uint64_t budget)
    : surface_(surface), kernel_(kernel), target_count_(targets.size()) {
  plan_pass(surface.north_up(), area, targets, budget);
  if (&surface.own_grid() != &surface.north_up()) plan_pass(surface.own_grid(), area, targets, budget);
}

void Bake::plan_pass(const SurfaceView& view, const Rect& area, std::span<const Target> targets, uint64_t budget) {
  const Kernel& kernel = *view.setup.kernel;
  Pass pass{&view, view.from_north_up.mirrored(area, surface_.size())};
  pass.band_rows = band_rows_for(area.width, kernel.footprint({area.x, area.y, area.width, 1}).rows);

  BakeTraits traits{area.size(), pass.band_rows, view.setup.masked || surface_.may_have_nodata(area),
                    surface_.meaning().values};
  traits.georeference = surface_.place_of(view, area);
  if (const auto& globe = view.setup.globe) {
    traits.globe = {globe->first_longitude + pass.area.x * globe->longitude_step,
                    globe->first_latitude + pass.area.y * globe->latitude_step, globe->longitude_step,
                    globe->latitude_step};
  }
  for (size_t i = 0; i < targets.size(); ++i) {
    const Path& path = targets[i].path;
    if (&view != (format_of(path).georeferenced ? &surface_.own_grid() : &surface_.north_up())) continue;
    pass.outputs.push_back({path, plan_layout(path, targets[i].output->settings.output, traits)});
    pass.target_indices.push_back(i);
  }
  if (pass.outputs.empty()) return;

  const MemoryPlan plan = plan_memory(*view.source, kernel, pass.area, pass.band_rows, pass.outputs, budget);
  if (plan.total_bytes >= memory_.total_bytes) memory_ = plan;
  pass.slots = plan.slots;
  passes_.push_back(std::move(pass));
}

void Bake::produce(const Pass& pass, int y, int rows, const RowSink& sink) const {
  const KernelSetup& setup = pass.view->setup;
  const Rect band{pass.area.x, pass.area.y + y, pass.area.width, rows};
  const Footprint footprint = setup.kernel->footprint(band);
  pass.view->source->prefetch(surface_.cache(), band.grown(footprint.columns, footprint.rows));
  std::unique_ptr<RowReader> reader = pass.view->source->reader(surface_.cache());
  if (setup.value_limit) reader = std::make_unique<GuardedReader>(std::move(reader), *setup.value_limit, kernel_);
  setup.kernel->bake(*reader, band, [&](int row, const NormalRow& normals) { sink(row - pass.area.y, normals); });
}

std::vector<std::unique_ptr<OpenOutput>> Bake::run(const std::function<void(double)>& on_progress, Cancel cancel,
                                                   PageCache page_cache) const {
  std::vector<std::unique_ptr<OpenOutput>> finished(target_count_);
  for (const Pass& pass : passes_) {
    std::vector<std::unique_ptr<OpenOutput>> outputs;
    for (const auto& [path, layout] : pass.outputs) outputs.push_back(std::make_unique<OpenOutput>(path, layout));
    const double share_of_row = 1.0 / pass.area.height / static_cast<double>(passes_.size());
    run_band_pass({pass.area.size(), pass.band_rows, pass.slots,
                   [&](int y, int rows, const RowSink& sink) { produce(pass, y, rows, sink); },
                   [&](int rows) { on_progress(rows * share_of_row); }, cancel, page_cache},
                  outputs);
    for (size_t i = 0; i < outputs.size(); ++i) finished[pass.target_indices[i]] = std::move(outputs[i]);
  }
  for (const auto& output : finished) output->file.sync();
  for (const auto& output : finished) output->file.commit();
  return finished;
}

}  // namespace normbake
