#include "pipeline/plan/task.h"

#include <new>
#include <unordered_set>

#include "pipeline/plan/assembly.h"

namespace normbake {

std::vector<Rect> Task::areas() const { return assembly != nullptr ? assembly->areas_of(part) : std::vector{area}; }

int64_t Task::pixels() const {
  int64_t pixels = 0;
  for (const Rect& one : areas()) pixels += one.size().pixels();
  return pixels;
}

bool Task::is_join() const { return assembly != nullptr && assembly->stage_of(part) > 0; }

Path Task::subject() const {
  if (tile != nullptr) return tile->path;
  if (!files.files.empty()) return files.files[0].path;
  return targets.empty() ? Path() : targets[0].path;
}

std::vector<Path> Task::inputs() const {
  std::vector<Path> paths;
  if (scene == nullptr) {
    for (const InputMatch& file : files.files) paths.emplace_back(file.path);
    return paths;
  }
  std::unordered_set<std::string_view> seen;
  const auto add = [&](std::string_view path) {
    if (seen.insert(path).second) paths.emplace_back(path);
  };
  if (tile != nullptr) add(tile->path);
  for (const Rect& one : areas()) {
    for (const Target& target : targets)
      scene->visit_inputs(one, *target.output, [&](const ImageFile& file, const Rect&) { add(file.path); });
  }
  return paths;
}

std::string describe_failure(const Path& subject) {
  try {
    throw;
  } catch (const Error& error) {
    return error.place().file.empty() ? Error(subject, error.what()).what() : error.what();
  } catch (const std::bad_alloc&) {
    return Error(subject, "out of memory; give a lower --memory, or fewer --threads").what();
  } catch (const std::exception& error) {
    return Error(subject, error.what()).what();
  }
}

}  // namespace normbake
