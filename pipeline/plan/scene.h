#pragma once

#include <mutex>

#include "pipeline/plan/roughness_image.h"

namespace normbake {

/// The files of one surface of a job: none, one image, or a tile set.
struct SurfaceFiles {
  const Job* job = nullptr;
  std::span<const InputMatch> files;
  bool is_tile_set = false;
  const ImageFile* in_memory = nullptr;  ///< what stands for the one file
  std::optional<WebGrid> web;            ///< puts the surface on whole tiles of a web map
};

/// Keeps verdicts from one run to the next, so that a run with nothing to do decodes nothing.
class VerdictStore {
 public:
  virtual ~VerdictStore() = default;
  [[nodiscard]] virtual std::optional<Verdict> recall(const SurfaceFiles& files) = 0;
  /// `consulted`: the indices of the files whose content it follows from.
  virtual void keep(const SurfaceFiles& files, const Verdict& verdict, const std::set<size_t>& consulted) = 0;
};

/// A surface with its kernel, seen one way round. Its members are those of the surface's whole, and `area_of` leads
/// there.
struct SceneView {
  Orientation from_north_up;
  Rect window;  ///< the surface's part of the whole, north up
  SourcePtr source;
  std::optional<Georeference> georeference;
  KernelSetup setup;
  std::map<int, std::unique_ptr<Horizons>> horizons;  ///< by radius, for the job's outputs

  /// Where an area of the surface lies in `source`, and for the kernel.
  [[nodiscard]] Rect area_of(const Rect& area) const {
    return from_north_up.mirrored(area.moved(window.x, window.y), source->size());
  }
  /// `radius` is that of an output, and counts only if the planes come from horizons.
  [[nodiscard]] PlaneBaker baker_for(const Planes& wanted, int radius) const;
  [[nodiscard]] PlaneBaker baker_for(const OutputSettings& output) const {
    return baker_for(output.planes(), output.occlusion_radius);
  }
};

/// A file is not what it was when its header was read.
class InputChanged : public Error {
 public:
  explicit InputChanged(const std::string& path)
      : Error(path, "it or a side file changed while it was being read; run again") {}
};

/// A surface with the kernel that its job sets up for it: all that a bake reads.
class Scene {
 public:
  Scene(const SurfaceFiles& files, const SurveyOptions& options, VerdictStore* store = nullptr);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const SceneView& north_up() const { return views_.front(); }
  /// As the input's georeferencing has it. Usually the same view.
  [[nodiscard]] const SceneView& own_grid() const { return views_.back(); }

  /// The output's image of roughness, which is opened when it is first asked for; null if it has none.
  [[nodiscard]] const RoughnessImage* roughness_of(const JobOutput& output) const;

  /// Visits the part of each input that `output` needs in `area` (north up). A file may come several times.
  void visit_inputs(const Rect& area, const JobOutput& output, const Source::FileVisitor& visit) const;
  /// The files of roughness that it needs there. They are not opened for this.
  [[nodiscard]] std::vector<InputMatch> roughness_files_in(const Rect& area, const JobOutput& output) const;
  /// Throws `InputChanged` unless all those files are as they were.
  void check_unchanged(const Rect& area, const JobOutput& output) const;
  /// What shapes the pixels of `area` besides the settings and those files.
  [[nodiscard]] std::string fingerprint(const Rect& area, const JobOutput& output) const;

 private:
  [[nodiscard]] SceneView set_up_view(Orientation orientation) const;

  const Job& job_;
  std::span<const InputMatch> files_;
  SurveyOptions options_;
  Surface surface_;
  std::vector<SceneView> views_;
  mutable std::mutex roughness_mutex_;
  mutable std::map<std::string, std::unique_ptr<RoughnessImage>> roughness_;  ///< by template and channel
};

}  // namespace normbake
