#include "pipeline/plan/scene.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <cmath>

#include "core/padded_rows.h"
#include "pipeline/job/pyramid_outputs.h"
#include "pipeline/plan/tilt.h"
#include "pipeline/surface/vector_channels.h"

namespace normbake {
namespace {

/// What the survey has decided, for the line that a bake prints.
std::string describe_reading(const Job& job, const Surface& surface) {
  std::string text;
  const Verdict& verdict = surface.verdict();
  if (surface.meaning().recipe.channels > 1 && job.kernel->input == InputRole::heights)
    text += ", height from " + surface.meaning().channel_text;
  if (verdict.big_endian) text += ", big-endian";
  if (verdict.radii) text += ", stored as radii";
  if (verdict.overlap > 0 && !job.settings.tiles.overlap) text += fmt::format(", overlap {}", verdict.overlap);
  if (const std::optional<Georeference>& place = surface.layout().georeference; place && surface.is_regridded()) {
    text += fmt::format(", on {}x{} pixels from {:.10g}, {:.10g}", surface.size().width, surface.size().height,
                        place->transform[0], place->transform[3]);
    if (!place->crs.name.empty() && place->crs.name != "unknown") text += fmt::format(" in {}", place->crs.name);
  }
  return text;
}

SurfaceRequest request_for(const SurfaceFiles& files, VerdictStore* store) {
  const Job& job = *files.job;
  SurfaceRequest request{.files = files.files,
                         .is_tile_set = files.is_tile_set,
                         .in_memory = files.in_memory,
                         .role = job.kernel->input,
                         .hints = job.kernel->hints(job.settings),
                         .read = job.settings.read,
                         .tiles = job.settings.tiles,
                         .grid = job.settings.grid,
                         .web = files.web};
  if (store != nullptr && !files.files.empty()) request.verdict = store->recall(files);
  return request;
}

Demands demands_of(const Job& job) {
  Demands demands;
  for (const JobOutput& output : job.outputs) {
    const OutputSettings& settings = output.settings.output;
    const KeptAxes& kept = settings.kept;
    const bool turns_vectors = settings.content.has_axes() && !(kept.convention && kept.up && kept.swizzle);
    const bool needs_north =
        std::ranges::any_of(settings.planes(), [](const Plane* plane) { return find_map(*plane)->needs_north; });
    demands.known_convention |= turns_vectors || needs_north;
    const Planes given = planes_to_give(settings.planes());
    const bool needs_slopes = holds_plane(given, kLocalNormalPlane) || holds_plane(given, kCurvaturePlane);
    demands.tangent_space |=
        needs_slopes || !find_conflicts(format_of(output.path, output.settings), settings, true).empty();
  }
  return demands;
}

class ChannelReaders final : public RowReader {
 public:
  explicit ChannelReaders(std::vector<std::unique_ptr<RowReader>> readers) : readers_(std::move(readers)) {}

  void read(int x, int y, std::span<double> out) override { readers_[0]->read(x, y, out); }
  [[nodiscard]] RowReader& channel(int index) override { return *readers_.at(index); }

 private:
  std::vector<std::unique_ptr<RowReader>> readers_;
};

}  // namespace

std::unique_ptr<RowReader> SceneView::reader(BlockCache& cache) const {
  if (further_channels.empty()) return source->reader(cache);
  std::vector<std::unique_ptr<RowReader>> readers;
  readers.push_back(source->reader(cache));
  for (const SourcePtr& channel : further_channels) readers.push_back(channel->reader(cache));
  return std::make_unique<ChannelReaders>(std::move(readers));
}

PlaneBaker SceneView::baker_for(const Planes& wanted, int radius) const {
  const auto found = horizons.find(radius);
  return {*setup.kernel, setup.axes, found == horizons.end() ? nullptr : found->second.get(), wanted};
}

Scene::Scene(const SurfaceFiles& files, const SurveyOptions& options, VerdictStore* store)
    : job_(*files.job), files_(files.files), options_(options), surface_(request_for(files, store), options) {
  views_.push_back(set_up_view({}));
  if (surface_.settle_scale(views_[0].setup.relief)) views_[0] = set_up_view({});
  add_sources(views_[0]);
  if (const std::optional<double> tilt = views_[0].setup.tilt; tilt && !surface_.verdict().has_tilt) solve_tilt(*tilt);
  if (store != nullptr && !surface_.consulted().empty()) store->keep(files, surface_.verdict(), surface_.consulted());
  if (!surface_.rasters().empty() && !surface_.is_regridded() && surface_.rasters()[0].to_own_grid != Orientation{})
    add_sources(views_.emplace_back(set_up_view(surface_.rasters()[0].to_own_grid)));
}

void Scene::add_sources(SceneView& view) const {
  std::vector<SourcePtr> channels;
  if (job_.kernel->input == InputRole::normals) {
    channels = vector_sources(surface_);
  } else {
    channels = {surface_.source(view.setup.fills)};
  }
  if (const std::optional<double> limit = view.setup.value_limit) {
    const Expectation is_texture{.range = {-*limit, *limit},
                                 .failure = std::make_exception_ptr(Error(view.setup.beyond_limit))};
    channels[0] = guarded(channels[0], {is_texture});
  }
  for (SourcePtr& channel : channels) channel = oriented(channel, view.from_north_up);
  view.source = channels[0];
  view.further_channels.assign(channels.begin() + 1, channels.end());

  const auto wants_alpha = [](const JobOutput& output) { return output.settings.output.holds(kSourceAlphaPlane); };
  if (std::ranges::any_of(job_.outputs, wants_alpha)) view.alpha = oriented(alpha_source(surface_), view.from_north_up);
}

void Scene::solve_tilt(double degrees) {
  const int rounds = views_[0].setup.is_linear ? 1 : 3;
  for (int round = 0; round < rounds; ++round) {
    const double so_far = surface_.verdict().tilt_factor;
    const double factor =
        so_far * factor_for_tilt(std::abs(degrees), views_[0], surface_.cache(), options_).value_or(1);
    // Three digits can be read and typed, and leave the tiles of a set up to date after a small edit elsewhere.
    surface_.note_tilt(to_number(fmt::format("{:.3g}", std::copysign(factor, degrees))).value_or(factor));
    views_[0] = set_up_view({});
    add_sources(views_[0]);
  }
}

const RoughnessImage* Scene::roughness_of(const JobOutput& output) const {
  if (!output.roughness) return nullptr;
  const std::lock_guard lock(roughness_mutex_);
  auto& image = roughness_[output.roughness->text() + '\0' + output.settings.output.roughness_channel.value_or("")];
  // Isolated, so that this thread takes up no other tile while it holds the lock.
  tbb::this_task_arena::isolate([&] {
    if (!image) image = std::make_unique<RoughnessImage>(roughness_files(files_, output), output, surface_, options_);
  });
  return image.get();
}

void Scene::visit_inputs(const Rect& area, const JobOutput& output, const Source::FileVisitor& visit) const {
  const SceneView& view = north_up();
  const Rect seen = view.area_of(area);
  const Footprint footprint = view.baker_for(output.settings.output).footprint(seen);
  for (const Rect& read : areas_read(footprint, view.source->size(), seen)) view.source->visit_files(read, visit);
}

std::vector<InputMatch> Scene::roughness_files_in(const Rect& area, const JobOutput& output) const {
  if (!output.roughness || files_.size() < 2) return roughness_files(files_, output);
  std::vector<InputMatch> tiles;
  for (const size_t tile : surface_.tiles_in(area)) tiles.push_back(files_[tile]);
  return roughness_files(tiles, output);
}

void Scene::check_unchanged(const Rect& area, const JobOutput& output) const {
  const auto check = [](const ImageFile& file, const Rect& part) {
    file.visit_images(part, [](const ImageFile& image) {
      if (image.has_changed()) throw InputChanged(image.path);
    });
  };
  visit_inputs(area, output, check);
  if (const RoughnessImage* roughness = roughness_of(output))
    roughness->source()->visit_files(north_up().area_of(area), check);
}

std::string Scene::fingerprint(const Rect& area, const JobOutput& output) const {
  const SceneView& view = north_up();
  const Rect seen = view.area_of(area);
  const Footprint footprint = view.baker_for(output.settings.output).footprint(seen);
  const Rect read = seen.grown(footprint.columns, footprint.rows).clipped(Rect::of(view.source->size()));
  std::string text = fmt::format("{} {}", view.setup.fingerprint, surface_.may_have_nodata(area));
  for (const Rect& rect : {seen, read}) text += fmt::format(" {} {} {} {}", rect.x, rect.y, rect.width, rect.height);
  // Where each neighbour lies counts, since a tile may move by its name alone.
  for (const Rect& part : areas_read(footprint, view.source->size(), seen)) text += surface_.fingerprint(part);
  if (view.georeference) {
    text += view.georeference->crs.definition;
    for (const double term : view.georeference->transform) text += fmt::format(" {}", term);
  }
  return text;
}

SceneView Scene::set_up_view(Orientation orientation) const {
  const Surface::Whole& whole = surface_.whole();
  SceneView view{.from_north_up = orientation, .window = whole.window};
  if (const std::optional<Georeference>& place = whole.georeference)
    view.georeference = place->flipped(whole.size, orientation.columns_reversed, orientation.rows_reversed);
  const KernelInput input{.size = whole.size,
                          .tile_width = surface_.tile_width(),
                          .meaning = surface_.meaning(),
                          .verdict = surface_.verdict(),
                          .georeference = view.georeference,
                          .has_tile_address = surface_.has_tile_address(),
                          .first_file = surface_.rasters().empty() ? nullptr : surface_.rasters()[0].file.get(),
                          .demands = demands_of(job_)};
  view.setup = job_.kernel->set_up(job_.settings, input);
  for (const JobOutput& output : job_.outputs) {
    const int radius = output.settings.output.occlusion_radius;
    if (needs_horizons(output.settings.output.planes()) && !view.horizons.contains(radius))
      view.horizons[radius] = view.setup.make_horizons(radius);
  }
  view.setup.scale += describe_reading(job_, surface_);
  view.setup.fingerprint += surface_.verdict().to_text();
  return view;
}

}  // namespace normbake
