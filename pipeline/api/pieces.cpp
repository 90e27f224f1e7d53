#include "pipeline/api/pieces.h"

#include <fmt/core.h>

#include "pipeline/api/array_job.h"
#include "pipeline/formats/memory/array_image.h"
#include "pipeline/kernels/kernel_table.h"

namespace normbake {
namespace {

[[noreturn]] void refuse(std::string_view cause, std::string_view remedy) {
  throw Error(kArrayName, fmt::format("a piece would differ from the whole, since {}; {}", cause, remedy));
}

void check_options(const Job& job, Size size) {
  if (is_given(job, "tilt")) refuse("'tilt' is solved on all of a surface", "give 'amplitude' or 'strength'");
  if (job.outputs[0].settings.output.resize.of(size) != size)
    refuse("the pixels of 'resize' lie across its cuts", "reduce the joined result");
  if (job.settings.read.flip_y) refuse("'flip_y' moves it", "reverse the rows of the surface before it is cut");
}

/// What a survey would choose by the samples, and so might choose otherwise for each piece.
void check_nothing_is_left_to_the_survey(const Job& job, int channels) {
  const InputHints hints = job.kernel->hints(job.settings);
  const InputRole role = job.kernel->input;
  if (role == InputRole::mask && !hints.solid) refuse("what is ground shows in all of it", "give 'solid'");
  if (role == InputRole::normals && !hints.has_convention)
    refuse("the convention shows in all of it", "give 'input_convention'");

  const ReadSettings& read = job.settings.read;
  const bool is_packed = read.values == Values::terrain_rgb || read.values == Values::terrarium;
  if (role != InputRole::heights || channels == 1 || is_packed) return;
  if (!read.channel) refuse("the channel of the heights shows in all of it", "give 'channel'");
  const bool has_alpha = channels % 2 == 0;
  if (has_alpha && read.nodata.kind == Nodata::Kind::from_file)
    refuse("what its alpha means shows in all of it", "give 'nodata' as alpha or none");
}

/// Whether [begin, end) has one end of an axis that wraps, and lacks the other.
bool is_cut_at_seam(const AxisEdges& edges, int begin, int end, int length) {
  return edges.first == Edge::wrap && (begin == 0) != (end == length);
}

}  // namespace

SurfaceFiles files_in_memory(const Job& job, const ImageFile& image) {
  static const InputMatch name{kArrayName};
  return {.job = &job, .files = {&name, 1}, .in_memory = &image};
}

Verdict verdict_for_piece(const Job& job, const ArrayInput& piece, const SurveyOptions& options) {
  const ArrayFormat& format = piece.samples.value().format;
  check_options(job, piece.placement.value().surface);
  check_nothing_is_left_to_the_survey(job, format.channels);
  // What remains shows in any piece: whether vectors are signed, and whether a planet's values are radii.
  const ImageFile alone = open_array(kArrayName, {.samples = piece.samples, .mask = piece.mask}, options.cancel);
  return Scene(files_in_memory(job, alone), options).surface().verdict();
}

void check_reach_of_piece(const Scene& scene, const JobOutput& output, const Rect& area) {
  const Size size = scene.surface().size();
  const Footprint footprint = scene.north_up().baker_for(output.settings.output).footprint(area);
  const Edges& edges = footprint.edges;
  const bool is_planet = edges.y.first == Edge::pole || footprint.columns > footprint.rows;
  if (is_planet && area.width < size.width) refuse("a planet's rows are rings", "cut it into bands of whole rows");
  const bool needs_far_side = is_cut_at_seam(edges.x, area.x, area.right(), size.width) ||
                              is_cut_at_seam(edges.y, area.y, area.bottom(), size.height);
  if (needs_far_side && footprint.rows > 0)
    refuse("'edge: wrap' needs the far side", "do not cut the surface along an axis that wraps");
}

int halo(const std::string& kernel, const Options& options) {
  const KernelType* type = find_kernel(kernel);
  const bool has_input = type == nullptr || type->input != InputRole::none;
  Job job = *read_array_job(kernel, options, {.samples = has_input});
  if (!has_input) return 0;
  job.settings.read = {.nodata = job.settings.read.nodata};  // the rest concerns samples, which are not known here

  constexpr Size kSurface{1 << 15, 1 << 14};
  const int channels = type->input == InputRole::normals ? 3 : 1;
  // It is never read. Floats are samples that may have fills.
  const ImageFile image{.path = kArrayName,
                        .layout = {.size = kSurface, .type = SampleType::f32, .channels = channels},
                        .metadata = {.channel_names = usual_channel_names(channels)},
                        .block = kSurface};
  KnownVerdict verdict({.vectors = {.green = 1}, .has_tilt = true});
  const Scene scene(files_in_memory(job, image), {}, &verdict);

  // Fills are judged in windows, so the reach depends on where a pixel lies among them.
  constexpr int kPlacesTried = 64;
  int reach = 0;
  for (int y = kSurface.height / 2; y < kSurface.height / 2 + kPlacesTried; ++y) {
    scene.visit_inputs({kSurface.width / 2, y, 1, 1}, job.outputs[0], [&](const ImageFile&, const Rect& read) {
      reach = std::max({reach, y - read.y, read.bottom() - 1 - y});
    });
  }
  return reach;
}

}  // namespace normbake
