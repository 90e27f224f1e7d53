#include "pipeline/run/task_inputs.h"

#include <fmt/core.h>

#include <unordered_set>

#include "pipeline/plan/roughness_image.h"

namespace normbake {
namespace {

/// With its images of roughness.
std::vector<Path> inputs_of(const Task& task) {
  std::vector<Path> inputs = task.inputs();
  const auto add = [&](const std::vector<InputMatch>& images) {
    for (const InputMatch& image : images) inputs.emplace_back(image.path);
  };
  for (const Target& target : task.targets) {
    if (task.scene == nullptr) {
      add(roughness_files(task.files.files, *target.output));
      continue;
    }
    for (const Rect& area : task.areas()) add(task.scene->roughness_files_in(area, *target.output));
  }
  return inputs;
}

std::unordered_set<std::string> inputs_of(const TaskList& tasks) {
  std::unordered_set<std::string> inputs;
  for (size_t index = 0; index < tasks.size(); ++index) {
    for (const Path& input : inputs_of(tasks[index])) inputs.insert(input);
  }
  return inputs;
}

Error no_match(const std::string& glob, const TaskList& tasks) {
  const std::string cause = fmt::format("--only '{}' matches no input of the job file", glob);
  for (size_t index = 0; index < tasks.size(); ++index) {
    const Task task = tasks.outline(index);
    if (!task.error.empty()) return Error(fmt::format("{}, perhaps because of this: {}", cause, task.error));
  }
  return Error(cause +
               "; without a slash it must match a file's whole name, and with one it starts at the working folder");
}

}  // namespace

size_t keep_only(const std::vector<std::string>& globs, const TaskList& tasks, std::vector<size_t>& chosen) {
  if (globs.empty()) return 0;
  const std::unordered_set<std::string> inputs = inputs_of(tasks);
  const std::vector<std::string_view> paths(inputs.begin(), inputs.end());
  const GlobCandidates candidates(paths);
  std::unordered_set<std::string_view> wanted;
  for (const std::string& glob : globs) {
    const std::vector<size_t> matches = Glob({}, glob).choose(candidates);
    if (matches.empty()) throw no_match(glob, tasks);
    for (const size_t match : matches) wanted.insert(paths[match]);
  }

  const auto is_wanted = [&](const Path& input) { return wanted.contains(input.native()); };
  std::vector<bool> is_left_out(tasks.size());
  for (size_t index = 0; index < tasks.size(); ++index) {
    const Task task = tasks[index];
    is_left_out[index] =
        !task.is_join() && std::ranges::none_of(inputs_of(task), is_wanted);  // a join follows its parts
  }
  std::erase_if(chosen, [&](size_t index) -> bool { return is_left_out[index]; });
  return std::count(is_left_out.begin(), is_left_out.end(), true);
}

void watch_reads(const TaskList& tasks, BuildState& state, const RunOptions& options) {
  if (!options.on_read) return;
  for (const std::string& input : inputs_of(tasks)) options.on_read(input);
  state.on_read = options.on_read;
}

}  // namespace normbake
