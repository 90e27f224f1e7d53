#pragma once

#include "pipeline/run/scene.h"

namespace normbake {

struct Target {
  Path path;
  const JobOutput* output = nullptr;
};

/// What the build state knows about a file.
enum class Provenance { unknown, built, built_and_touched };

/// One bake to do.
struct Task {
  std::shared_ptr<const SurfaceFiles> files;
  std::vector<Target> targets;
  /// The tiles of one surface share it. A whole surface is opened only when it is baked.
  std::shared_ptr<Scene> scene;
  Rect area;                         ///< of a tile, north up
  const InputMatch* tile = nullptr;  ///< the file that a tile stands for
  std::string error;                 ///< why it has failed already
};

/// The input that a message about the task should name; an output if it has none.
[[nodiscard]] inline Path subject_of(const Task& task) {
  if (task.tile != nullptr) return task.tile->path;
  if (!task.files->files.empty()) return task.files->files[0].path;
  return task.targets.empty() ? Path() : task.targets[0].path;
}

/// The message of whatever a task has thrown, with the file that it is about. Call it in a handler.
[[nodiscard]] std::string describe_failure(const Path& subject);

}  // namespace normbake
