#pragma once

#include "pipeline/job/job.h"
#include "pipeline/surface/surface.h"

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

/// A surface with its kernel, seen one way round.
struct SceneView {
  Orientation from_north_up;
  SourcePtr source;
  std::optional<Georeference> georeference;
  KernelSetup setup;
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

  /// Visits the part of each file that a bake of `area` (north up) reads. A file may come several times.
  void visit_inputs(const Rect& area, const Source::FileVisitor& visit) const;
  /// Throws `InputChanged` unless those files are as they were.
  void check_unchanged(const Rect& area) const;
  /// What shapes the pixels of `area` besides the settings and those files.
  [[nodiscard]] std::string fingerprint(const Rect& area) const;

 private:
  [[nodiscard]] SceneView set_up_view(Orientation orientation) const;
  /// The parts of the surface's whole that a bake of `area` reads.
  [[nodiscard]] std::vector<Rect> parts_read(const Rect& area) const;

  const Job& job_;
  Surface surface_;
  std::vector<SceneView> views_;
  /// North up, and not yet cut to `bounds`. The view owns the kernel.
  SourcePtr whole_source_;
  const Kernel* whole_kernel_ = nullptr;
};

}  // namespace normbake
