#include "pipeline/plan/scene.h"

#include <fmt/core.h>

#include "core/padded_rows.h"
#include "pipeline/surface/views.h"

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

/// Makes a view of a surface's whole one of its window.
void crop(const Rect& window, SceneView& view) {
  view.source = cropped(view.source, window);
  view.setup.kernel = cropped(std::move(view.setup.kernel), window);
  if (view.georeference) view.georeference = view.georeference->from(window.x, window.y);
  if (auto& globe = view.setup.globe) {
    globe->first_longitude += window.x * globe->longitude_step;
    globe->first_latitude += window.y * globe->latitude_step;
  }
}

}  // namespace

Scene::Scene(const SurfaceFiles& files, const SurveyOptions& options, VerdictStore* store)
    : job_(*files.job), surface_(request_for(files, store), options) {
  views_.push_back(set_up_view({}));
  if (surface_.settle_scale(views_[0].setup.relief)) views_[0] = set_up_view({});
  if (store != nullptr && !surface_.consulted().empty()) store->keep(files, surface_.verdict(), surface_.consulted());
  if (!surface_.rasters().empty() && !surface_.is_regridded() && surface_.rasters()[0].to_own_grid != Orientation{})
    views_.push_back(set_up_view(surface_.rasters()[0].to_own_grid));

  SourcePtr source = surface_.source(views_[0].setup.fills);
  if (const std::optional<double> limit = views_[0].setup.value_limit) {
    const Expectation is_texture{.range = {-*limit, *limit},
                                 .failure = std::make_exception_ptr(Error(views_[0].setup.beyond_limit))};
    source = guarded(source, {is_texture});
  }
  for (SceneView& view : views_) view.source = oriented(source, view.from_north_up);
  whole_source_ = source;
  whole_kernel_ = views_[0].setup.kernel.get();
  if (surface_.is_regridded()) crop(surface_.whole().window, views_[0]);
}

std::vector<Rect> Scene::parts_read(const Rect& area) const {
  const Rect& window = surface_.whole().window;
  return areas_read(*whole_kernel_, area.moved(window.x, window.y));
}

void Scene::visit_inputs(const Rect& area, const Source::FileVisitor& visit) const {
  for (const Rect& read : parts_read(area)) whole_source_->visit_files(read, visit);
}

void Scene::check_unchanged(const Rect& area) const {
  visit_inputs(area, [](const ImageFile& file, const Rect& part) {
    file.visit_images(part, [](const ImageFile& image) {
      if (image.has_changed()) throw InputChanged(image.path);
    });
  });
}

std::string Scene::fingerprint(const Rect& area) const {
  const SceneView& view = north_up();
  const Footprint footprint = view.setup.kernel->footprint(area);
  const Rect read = area.grown(footprint.columns, footprint.rows).clipped(Rect::of(surface_.size()));
  std::string text = fmt::format("{} {}", view.setup.fingerprint, surface_.may_have_nodata(area));
  for (const Rect& rect : {area, read}) text += fmt::format(" {} {} {} {}", rect.x, rect.y, rect.width, rect.height);
  // Where each neighbour lies counts, since a tile may move by its name alone.
  for (const Rect& part : parts_read(area)) text += surface_.fingerprint(part);
  if (view.georeference) {
    text += view.georeference->crs.definition;
    for (const double term : view.georeference->transform) text += fmt::format(" {}", term);
  }
  return text;
}

SceneView Scene::set_up_view(Orientation orientation) const {
  SceneView view{.from_north_up = orientation};
  const Surface::Whole& whole = surface_.whole();
  if (const std::optional<Georeference>& place = whole.georeference)
    view.georeference = place->flipped(whole.size, orientation.columns_reversed, orientation.rows_reversed);
  const KernelInput input{.size = whole.size,
                          .tile_width = surface_.tile_width(),
                          .meaning = surface_.meaning(),
                          .verdict = surface_.verdict(),
                          .georeference = view.georeference,
                          .has_tile_address = surface_.has_tile_address()};
  view.setup = job_.kernel->set_up(job_.settings, input);
  view.setup.scale += describe_reading(job_, surface_);
  view.setup.fingerprint += surface_.verdict().to_text();
  return view;
}

}  // namespace normbake
