#pragma once

#include "pipeline/job/pyramid_outputs.h"
#include "pipeline/plan/assembly.h"
#include "pipeline/plan/tile_tree.h"

namespace normbake {

/// Where the surface of a web pyramid must lie.
[[nodiscard]] WebGrid web_grid_of(const TileSettings& tiles);

/// The quadtrees of one surface, or its web pyramids.
///
/// Each part but the index is a subtree: one tile with those beneath it, down to where the stage before has ended.
/// A subtree leaves its unquantised pixels in its piece, at a coarse level, and the next stage goes on from those.
/// The index is a web pyramid's last part. It writes the TileJSON files, and gathers the tiles of archives.
class Pyramid final : public Assembly {
 public:
  /// The levels of a subtree.
  struct Levels {
    int first = 0;  ///< of its tiles
    int last = 0;
    int given = 0;            ///< what it bakes, or reads from pieces
    std::optional<int> kept;  ///< what its piece holds, if a later stage needs that
  };

  /// `fields` are the placeholders of the whole surface.
  /// Throws if there would be too many tiles.
  Pyramid(std::shared_ptr<const Scene> shared_scene, Tiling tiling, std::span<const JobOutput* const> outputs,
          Fields fields, Cancel cancel);

  [[nodiscard]] const TileTree& tree() const { return tree_; }
  [[nodiscard]] bool is_web() const { return tree_.zoom.has_value(); }
  [[nodiscard]] bool is_index(uint32_t part) const { return part == subtrees_.size(); }
  /// The subtree's coarsest tile, which may lie above the tree's last level.
  [[nodiscard]] const TreeTile& top_of(uint32_t subtree) const { return subtrees_[subtree]; }
  [[nodiscard]] Levels levels_of(uint32_t subtree) const;
  /// What a subtree of stage 0 bakes, with all that the borders of its tiles need.
  [[nodiscard]] std::vector<TileTree::Patch> patches_of(uint32_t subtree) const;

  /// Whether any file shows in it. Other tiles are left out.
  [[nodiscard]] bool has_tile(const TreeTile& tile) const;
  /// Those of a subtree at one of its levels, row by row.
  [[nodiscard]] std::vector<TreeTile> tiles_of(uint32_t subtree, int level) const;

  [[nodiscard]] bool is_archived(size_t target) const;
  [[nodiscard]] Path path_of(size_t target, const TreeTile& tile) const;
  /// An archive itself, or the TileJSON file of a folder.
  [[nodiscard]] Path index_of(size_t target) const;

  [[nodiscard]] uint32_t part_count() const override;
  [[nodiscard]] int stage_of(uint32_t part) const override;
  [[nodiscard]] std::vector<Rect> areas_of(uint32_t part) const override;
  [[nodiscard]] std::vector<uint32_t> needs_of(uint32_t part) const override;
  [[nodiscard]] std::string title_of(uint32_t part) const override;
  [[nodiscard]] std::vector<Target> targets_of(uint32_t part) const override;
  [[nodiscard]] std::vector<Path> claims_of(uint32_t part) const override;
  [[nodiscard]] std::string division() const override;
  [[nodiscard]] std::string name_of(uint32_t part) const override;
  [[nodiscard]] std::string shape_of(uint32_t part) const override;
  [[nodiscard]] Path folder_of(size_t target) const override;
  void visit_other_files(const std::function<void(const Path&)>& visit) const override;

 private:
  /// The level of the top tiles of a stage.
  [[nodiscard]] int top_level(int stage) const { return first_top_level_ + stage * levels_in_join_; }
  /// What the pieces of a stage hold.
  [[nodiscard]] int kept_level(int stage) const;
  /// Lists the subtrees in or beneath a tile, and returns whether there are any.
  bool find_subtrees(const TreeTile& tile, Cancel cancel);
  [[nodiscard]] Path expand(size_t target, int level_or_zoom, int x, int y) const;

  Fields fields_;
  TileTree tree_;
  int first_top_level_;
  int levels_in_join_;
  int last_stage_ = 0;              ///< of subtrees
  std::vector<TreeTile> subtrees_;  ///< sorted
};

}  // namespace normbake
