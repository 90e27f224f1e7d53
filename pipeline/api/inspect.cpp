#include "normbake/inspect.h"

#include "pipeline/api/job_spec.h"
#include "pipeline/inspect/check_files.h"
#include "pipeline/inspect/compare.h"
#include "pipeline/inspect/compare_files.h"
#include "pipeline/inspect/each_file.h"
#include "pipeline/inspect/info.h"
#include "pipeline/inspect/preview.h"
#include "pipeline/platform/folder.h"
#include "pipeline/platform/threads.h"

namespace normbake {
namespace {

/// Calls `inspect` on the run's threads, and returns what it does.
template <class Inspect>
auto under(const RunOptions& options, const Inspect& inspect) {
  const InspectOptions limits{.memory = options.memory, .cancel = Cancel(options.cancel)};
  FolderListing::forget_all();
  decltype(inspect(limits)) result;
  with_threads(options.threads, [&] { result = inspect(limits); });
  return result;
}

/// The same for one file, which a want of memory then names.
template <class Inspect>
auto under(const RunOptions& options, const Path& subject, const Inspect& inspect) {
  try {
    return under(options, inspect);
  } catch (const TooLittleMemory& error) {
    throw Error(subject, error.what());
  }
}

std::optional<Convention> read_convention(const std::string& name, const std::optional<std::string>& word) {
  if (!word) return std::nullopt;
  return kConventionNames.find(read_word(name, *word, kConventionNames.words()));
}

PreviewSettings settings_of(const Preview& preview) {
  if (preview.longest_side < 1) throw Error(preview.path, "a preview needs a side of at least one pixel");
  PreviewSettings settings{.longest_side = preview.longest_side,
                           .convention = read_convention("'convention'", preview.convention)};
  if (!preview.stretch) return settings;
  const auto [low, high] = *preview.stretch;
  if (!std::isnormal(high - low)) throw Error("'stretch' takes two different numbers, LOW,HIGH");
  settings.stretch = ValueRange{low, high};
  return settings;
}

}  // namespace

void check_reading_options(const Options& reading) { job_for_reading(entries_of(reading)); }

Description describe_input(const Path& path, const Options& reading, const RunOptions& options) {
  const Job job = job_for_reading(entries_of(reading));
  return under(options, path, [&](const InspectOptions& limits) {
    const InputMatch input{path};
    InputInfo info;
    describe_surface({&job, {&input, 1}}, false, limits, info);
    return info.lines;
  });
}

std::vector<InputInfo> describe_inputs(const InfoRequest& request, const RunOptions& options,
                                       const OnResult<InputInfo>& on_result) {
  const Job job = job_for_reading(entries_of(request.reading));
  return under(options,
               [&](const InspectOptions& limits) { return describe_each_input(request, job, limits, on_result); });
}

Findings check_normal_map(const Path& path, const RunOptions& options) {
  return under(options, path, [&](const InspectOptions& limits) { return check_file(path, limits); });
}

std::vector<FileCheck> check_files(const CheckRequest& request, const RunOptions& options,
                                   const OnResult<FileCheck>& on_result) {
  const std::optional<Convention> expected = read_convention("the expected convention", request.expected);
  return under(options,
               [&](const InspectOptions& limits) { return check_each_file(request, expected, limits, on_result); });
}

Comparison compare_normal_maps(const Path& first, const Path& second, const std::optional<DifferencePicture>& picture,
                               const RunOptions& options) {
  std::optional<HeatPicture> heat;
  if (picture) {
    check_picture_path(picture->path, {first, second});
    heat = {picture->path, {picture->white_angle}};
  }
  return under(options, first, [&](const InspectOptions& limits) {
    const NormalMap one(first, limits.cancel);
    const NormalMap other(second, limits.cancel);
    return compare_maps(one, other, heat, limits);
  });
}

std::vector<FileComparison> compare_files(const CompareRequest& request, const RunOptions& options,
                                          const OnResult<FileComparison>& on_result) {
  check_compare_request(request);
  return under(options, [&](const InspectOptions& limits) { return compare_each_file(request, limits, on_result); });
}

Size preview_normal_map(const Path& map, const Preview& preview, const RunOptions& options) {
  check_picture_path(preview.path, {map});
  const PreviewSettings settings = settings_of(preview);
  return under(options, map, [&](const InspectOptions& limits) {
    auto result = result_for<FilePreview>(map);
    result.picture = preview.path;
    write_preview(settings, limits, result);
    return result.size;
  });
}

std::vector<FilePreview> preview_files(const std::vector<std::string>& inputs, const Preview& preview,
                                       const RunOptions& options, const OnResult<FilePreview>& on_result) {
  check_picture_path(preview.path, {});
  const PreviewSettings settings = settings_of(preview);
  return under(options, [&](const InspectOptions& limits) {
    return preview_each_file(inputs, preview.path, settings, options.force, limits, on_result);
  });
}

}  // namespace normbake
