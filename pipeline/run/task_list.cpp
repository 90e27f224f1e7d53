#include "pipeline/run/task_list.h"

#include <fmt/core.h>

#include <set>

#include "pipeline/base/recorded_format.h"
#include "pipeline/run/path_claims.h"
#include "pipeline/write/formats.h"

namespace normbake {
namespace {

/// For a file that is named like an output. Nothing that could be someone's height map may pass.
bool looks_built(const Path& path, bool was_output) {
  const Format* format = find_format(path);
  if (format == nullptr || format->kind == Format::Kind::point_list) return format != nullptr;
  try {
    const ImageFile image = open_image(path);
    return RecordedFormat::parse(image.metadata.description) || (was_output && image.layout.channels >= 3);
  } catch (const Error&) {
    return was_output;
  }
}

/// One surface for each zoom level; and for each folder, if an output is named for it or folders repeat indices.
std::vector<std::vector<InputMatch>> group_tiles(std::vector<InputMatch> tiles, const Job& job) {
  std::set<std::array<std::string, 3>> addresses;
  bool by_folder = std::ranges::any_of(job.outputs, [](const JobOutput& output) { return output.path.has("{dir}"); });
  const auto zoom = [](const Fields& fields) { return fields.contains("z") ? fields.at("z") : ""; };
  for (const InputMatch& tile : tiles)
    by_folder |= !addresses.insert({zoom(tile.fields), tile.fields.at("x"), tile.fields.at("y")}).second;
  std::map<std::pair<std::string, double>, std::vector<InputMatch>> sets;
  for (InputMatch& tile : tiles) {
    auto& set = sets[{by_folder ? tile.fields.at("set") : "", to_number(zoom(tile.fields)).value_or(0)}];
    set.push_back(std::move(tile));
  }
  std::vector<std::vector<InputMatch>> groups;
  groups.reserve(sets.size());
  for (auto& entry : sets) groups.push_back(std::move(entry.second));
  return groups;
}

/// The placeholders that a whole surface has.
Fields shared_fields(const SurfaceFiles& surface) {
  if (surface.files.empty()) return {};
  Fields fields = surface.files[0].fields;
  if (surface.is_tile_set) fields["dir"] = fields["set"];
  return fields;
}

class TaskLister {
 public:
  TaskLister(std::span<const Job> jobs, const std::function<Provenance(const Path&)>& provenance,
             const SurveyOptions& survey)
      : jobs_(jobs), provenance_(provenance), survey_(survey) {}

  std::vector<Task> list() {
    for (const Job& job : jobs_) add_job(job);
    return std::move(tasks_);
  }

 private:
  void add_job(const Job& job) {
    if (job.inputs.empty()) add_surface({&job});
    std::vector<InputMatch> mosaic;
    std::set<Path> seen;
    bool complete = true;
    for (const JobInput& input : job.inputs) {
      std::vector<InputMatch> matches = find_inputs(job, input);
      complete &= !matches.empty();
      std::erase_if(matches, [&](const InputMatch& match) { return !seen.insert(match.path).second; });
      for (const InputMatch& match : matches) claim_input(match.path, input.place);
      if (input.pattern.has("{x}")) {
        for (auto& tiles : group_tiles(std::move(matches), job)) add_surface({&job, std::move(tiles), true});
      } else if (job.settings.mosaic) {
        mosaic.insert(mosaic.end(), matches.begin(), matches.end());
      } else {
        for (InputMatch& match : matches) add_surface({&job, {std::move(match)}});
      }
    }
    // With a part of its inputs missing, a mosaic would replace a good output by one with a hole.
    if (!mosaic.empty() && complete) add_surface({&job, std::move(mosaic), true});
  }

  void claim_input(const Path& path, const Place& place) {
    std::vector<Path> images{path};
    try {
      images = images_behind(path);
    } catch (const Error&) {  // its bake will fail, and say why
    }
    for (const Path& image : images) claims_.read(image, place);
  }

  std::vector<InputMatch> find_inputs(const Job& job, const JobInput& input) {
    try {
      std::vector<InputMatch> matches = input.pattern.find();
      if (!input.pattern.is_plain_path())
        std::erase_if(matches, [&](const InputMatch& match) { return is_output(match.path); });
      if (matches.empty()) {
        throw Error(input.place,
                    fmt::format("'{}' matches no input; check the pattern (its wildcards are *, **, ? and [a-z]){}",
                                input.pattern.text(),
                                input.place.file.empty() ? "" : ", which starts at the job file's folder"));
      }
      return matches;
    } catch (const Error& error) {
      tasks_.push_back({.files = std::make_shared<SurfaceFiles>(SurfaceFiles{&job}), .error = error.what()});
      return {};
    }
  }

  [[nodiscard]] bool is_output(const Path& path) const {
    const auto could_make = [&](const JobOutput& output) { return output.path.could_make(path); };
    const bool named_like =
        std::ranges::any_of(jobs_, [&](const Job& job) { return std::ranges::any_of(job.outputs, could_make); });
    const Provenance known = provenance_(path);
    return known == Provenance::built || (named_like && looks_built(path, known == Provenance::built_and_touched));
  }

  void add_surface(SurfaceFiles found) {
    survey_.cancel.check();
    const auto files = std::make_shared<const SurfaceFiles>(std::move(found));
    const Job& job = *files->job;
    std::vector<const JobOutput*> whole;
    std::vector<const JobOutput*> cut;
    std::vector<const JobOutput*> per_tile;
    for (const JobOutput& output : job.outputs) {
      const bool indexed = output.path.has("{x}") || output.path.has("{y}");
      const bool by_tile =
          files->is_tile_set && (indexed || output.path.has("{stem}") ||
                                 (output.path.has("{dir}") && !files->files[0].fields.contains("set")));
      (indexed && job.settings.tile_size ? cut : by_tile ? per_tile : whole).push_back(&output);
    }
    Task task{.files = files};
    if (!whole.empty()) add_task(task, whole, shared_fields(*files));
    if (cut.empty() && per_tile.empty()) return;
    try {
      task.scene = std::make_shared<Scene>(*files, survey_);
      task.scene->surface().cache().clear();  // many surfaces may be listed before the first is baked
    } catch (...) {
      task.error = describe_failure(subject_of(task));
      tasks_.push_back(task);
      return;
    }
    if (!cut.empty()) add_cut_tiles(task, cut, job.settings.tile_size.value_or(1));
    for (size_t i = 0; !per_tile.empty() && i < files->files.size(); ++i) {
      task.tile = &files->files[i];
      task.area = task.scene->surface().layout().areas[i];
      add_task(task, per_tile, task.tile->fields);
    }
  }

  void add_cut_tiles(Task task, const std::vector<const JobOutput*>& outputs, int side) {
    constexpr int64_t kMaxTiles = 1'000'000;
    const Size size = task.scene->surface().size();
    const Size count{divide_up(size.width, side), divide_up(size.height, side)};
    if (count.pixels() > kMaxTiles) {
      throw Error(outputs[0]->place, fmt::format("this would be {} tiles, and the limit is {}; raise 'tile_size'",
                                                 count.pixels(), kMaxTiles));
    }
    Fields fields = shared_fields(*task.files);
    for (int y = 0; y < count.height; ++y) {
      for (int x = 0; x < count.width; ++x) {
        task.area = Rect{x * side, y * side, side, side}.clipped(Rect::of(size));
        if (task.files->is_tile_set && task.scene->north_up().source->block_bytes(task.area) == 0) continue;
        fields["x"] = std::to_string(x);
        fields["y"] = std::to_string(y);
        add_task(task, outputs, fields);
      }
    }
  }

  void add_task(Task task, const std::vector<const JobOutput*>& outputs, const Fields& fields) {
    try {
      for (const JobOutput* output : outputs) task.targets.push_back({output->path.expand(fields), output});
    } catch (const Error&) {
      task.error = describe_failure(subject_of(task));
      task.targets.clear();
    }
    for (const Target& target : task.targets) claims_.write(target.path, target.output->place, subject_of(task));
    tasks_.push_back(std::move(task));
  }

  std::span<const Job> jobs_;
  const std::function<Provenance(const Path&)>& provenance_;
  SurveyOptions survey_;
  PathClaims claims_;
  std::vector<Task> tasks_;
};

}  // namespace

std::vector<Task> list_tasks(std::span<const Job> jobs, const std::function<Provenance(const Path&)>& provenance,
                             const SurveyOptions& survey) {
  return TaskLister(jobs, provenance, survey).list();
}

}  // namespace normbake
