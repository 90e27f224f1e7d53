#pragma once

#include "pipeline/plan/assembly.h"

namespace normbake {

/// One large file that shards share: each part compresses a stripe of rows, and the last part joins them.
class StripedFile final : public Assembly {
 public:
  /// The levels that a stripe compresses itself. The join makes the rest, which are a fiftieth of the pixels.
  static constexpr int kStripeLevels = 3;
  /// Whole bands of each of those levels, however high the bands are.
  static constexpr int kStripeRows = 256 << (kStripeLevels - 1);

  /// Whether the output is of a kind that can be made so, and whether a surface is large enough for that.
  [[nodiscard]] static bool suits(const JobOutput& output);
  [[nodiscard]] static bool suits(const Scene& scene, const JobOutput& output);

  StripedFile(std::shared_ptr<const Scene> scene, const SurfaceFiles& files, const Target& target);

  [[nodiscard]] uint32_t join() const { return stripes_; }
  /// In the rows of the file.
  [[nodiscard]] Rect stripe(uint32_t part) const;

  [[nodiscard]] uint32_t part_count() const override { return stripes_ + 1; }
  [[nodiscard]] int stage_of(uint32_t part) const override { return part == join() ? 1 : 0; }
  [[nodiscard]] std::vector<Rect> areas_of(uint32_t part) const override;
  [[nodiscard]] std::vector<uint32_t> needs_of(uint32_t part) const override;
  [[nodiscard]] std::string title_of(uint32_t part) const override;
  [[nodiscard]] std::vector<Target> targets_of(uint32_t /*part*/) const override { return targets(); }
  [[nodiscard]] std::vector<Path> claims_of(uint32_t part) const override;
  [[nodiscard]] std::string division() const override { return "stripes"; }
  [[nodiscard]] std::string name_of(uint32_t part) const override;
  [[nodiscard]] std::string shape_of(uint32_t part) const override;
  [[nodiscard]] std::optional<Task> as_one_task() const override { return Task{.files = files_, .targets = targets()}; }
  [[nodiscard]] Path folder_of(size_t target) const override;
  void visit_other_files(const std::function<void(const Path&)>& /*visit*/) const override {}

 private:
  SurfaceFiles files_;
  Size size_;
  uint32_t stripes_;
};

}  // namespace normbake
