#pragma once

#include "pipeline/plan/task.h"

namespace normbake {

/// Outputs of one surface that are made in parts, so that shards can share them and a rebuild can leave most alone.
///
/// Each part is a task, and leaves a piece. A part of stage 0 bakes some of the surface, and belongs to one shard.
/// A part of a later stage is a join: it reads the pieces of earlier parts, in whichever shard finds them all made.
class Assembly {
 public:
  Assembly(std::shared_ptr<const Scene> scene, std::vector<Target> targets)
      : scene_(std::move(scene)), targets_(std::move(targets)) {}
  virtual ~Assembly() = default;

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  /// Where one stands for many files, its path keeps the placeholders in which they differ.
  [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }

  /// Parts are numbered from 0, stage by stage.
  [[nodiscard]] virtual uint32_t part_count() const = 0;
  [[nodiscard]] virtual int stage_of(uint32_t part) const = 0;
  /// What the part bakes, north up. Empty for a join.
  [[nodiscard]] virtual std::vector<Rect> areas_of(uint32_t part) const = 0;
  /// The parts whose pieces it reads, in rising order.
  [[nodiscard]] virtual std::vector<uint32_t> needs_of(uint32_t part) const = 0;
  /// For people.
  [[nodiscard]] virtual std::string title_of(uint32_t part) const = 0;
  [[nodiscard]] virtual std::vector<Target> targets_of(uint32_t part) const = 0;
  /// By target, the path that the part claims for the assembly. Empty where another part claims it.
  [[nodiscard]] virtual std::vector<Path> claims_of(uint32_t part) const = 0;

  /// While the targets and this text stay the same, so does the name of the part that writes any one file.
  [[nodiscard]] virtual std::string division() const = 0;
  /// Fit for a file's name.
  [[nodiscard]] virtual std::string name_of(uint32_t part) const = 0;
  /// What shapes the part's work besides the settings, what it bakes and the pieces that it reads.
  [[nodiscard]] virtual std::string shape_of(uint32_t part) const = 0;

  /// The plain task that makes the same one file, if there is any. The build state then keeps the file as that task's.
  [[nodiscard]] virtual std::optional<Task> as_one_task() const { return std::nullopt; }

  /// The folder in or below which all files of a target lie.
  [[nodiscard]] virtual Path folder_of(size_t target) const = 0;
  /// Visits each file that a part may write under another name than that of one of its targets.
  virtual void visit_other_files(const std::function<void(const Path&)>& visit) const = 0;

 private:
  std::shared_ptr<const Scene> scene_;
  std::vector<Target> targets_;
};

}  // namespace normbake
