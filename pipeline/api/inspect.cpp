#include "normbake/inspect.h"

#include "pipeline/api/job_spec.h"
#include "pipeline/inspect/check.h"
#include "pipeline/inspect/compare.h"
#include "pipeline/inspect/info.h"
#include "pipeline/inspect/preview.h"
#include "pipeline/platform/threads.h"

namespace normbake {
namespace {

/// Calls `inspect` on the run's threads, and returns what it does.
template <class Inspect>
auto under(const RunOptions& options, const Inspect& inspect) {
  const InspectOptions limits{.memory = options.memory, .cancel = Cancel(options.cancel)};
  decltype(inspect(limits)) result;
  with_threads(options.threads, [&] { result = inspect(limits); });
  return result;
}

}  // namespace

void check_reading_options(const Options& reading) { job_for_reading(entries_of(reading)); }

Description describe_input(const Path& path, const Options& reading, const RunOptions& options) {
  const Job job = job_for_reading(entries_of(reading));
  return under(options, [&](const InspectOptions& limits) { return describe_file(path, job, limits); });
}

Findings check_normal_map(const Path& path, const RunOptions& options) {
  return under(options, [&](const InspectOptions& limits) {
    const NormalMap map(path, limits.cancel);
    const VectorFormat& vectors = map.format().vectors;
    Findings findings = check_map(map, limits);
    findings.size = map.size();
    findings.encoding = kEncodingNames.of(vectors.encoding) + ", " + kRangeNames.of(vectors.range);
    if (map.is_recorded()) findings.recorded_convention = vectors.convention;
    return findings;
  });
}

Comparison compare_normal_maps(const Path& first, const Path& second, const std::optional<DifferencePicture>& picture,
                               const RunOptions& options) {
  if (picture) check_picture_path(picture->path, {first, second});
  return under(options, [&](const InspectOptions& limits) {
    const NormalMap one(first, limits.cancel);
    const NormalMap other(second, limits.cancel);
    const std::optional<Path> path = picture ? std::optional(picture->path) : std::nullopt;
    Comparison comparison = compare_maps(one, other, path, picture ? picture->white_angle : 0, limits);
    comparison.records_differ =
        one.is_recorded() && other.is_recorded() && one.format().vectors.axes() != other.format().vectors.axes();
    return comparison;
  });
}

Size preview_normal_map(const Path& map, const Preview& preview, const RunOptions& options) {
  check_picture_path(preview.path, {map});
  if (preview.longest_side < 1) throw Error(preview.path, "a preview needs a side of at least one pixel");
  std::optional<Convention> convention;
  if (preview.convention)
    convention = kConventionNames.find(read_word("'convention'", *preview.convention, kConventionNames.words()));
  return under(options, [&](const InspectOptions& limits) {
    return write_preview(NormalMap(map, limits.cancel), preview.path, preview.longest_side, convention, limits);
  });
}

}  // namespace normbake
