#pragma once

#include "pipeline/plan/scene.h"

namespace normbake {

class Assembly;

struct Target {
  Path path;
  const JobOutput* output = nullptr;
  bool is_cut_tile = false;
};

/// What the build state knows about a file.
enum class Provenance { unknown, built, built_and_touched };

/// One bake to do. It refers to the `TaskList` that it came from.
struct Task {
  SurfaceFiles files;
  std::vector<Target> targets;
  /// The tiles of one surface share it. A whole surface is opened only when it is baked.
  const Scene* scene = nullptr;
  Rect area;                           ///< of a tile, north up
  const InputMatch* tile = nullptr;    ///< the file that a tile stands for
  std::string error;                   ///< why it has failed already
  const Assembly* assembly = nullptr;  ///< if it is a part of one. It then has a scene, and `areas` in place of `area`
  uint32_t part = 0;

  /// What it bakes of its scene.
  [[nodiscard]] std::vector<Rect> areas() const;
  /// In those areas.
  [[nodiscard]] int64_t pixels() const;
  /// Whether it is a part that reads the pieces of others.
  [[nodiscard]] bool is_join() const;

  /// The input that a message about the task should name; an output if it has none.
  [[nodiscard]] Path subject() const;
  /// The images that it reads: a tile's own first, then its neighbours.
  [[nodiscard]] std::vector<Path> inputs() const;
};

/// The message of whatever a task has thrown, with the file that it is about. Call it in a handler.
[[nodiscard]] std::string describe_failure(const Path& subject);

}  // namespace normbake
