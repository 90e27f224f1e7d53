#pragma once

#include "pipeline/platform/scratch_folder.h"
#include "pipeline/state/build_state.h"

namespace normbake {

/// The pieces of one assembly, as one run sees them. Any thread may call any function.
class AssemblyState {
 public:
  /// Without `state` every part is stale, and the pieces wait in a hidden folder beside the outputs.
  AssemblyState(const Assembly& assembly, BuildState* state, Shard shard);

  /// Both are null without a build state.
  [[nodiscard]] BuildState* build_state() const { return state_; }
  [[nodiscard]] PieceStore* store() const { return state_ != nullptr ? &state_->pieces() : nullptr; }
  [[nodiscard]] Path piece_path(uint32_t part);
  /// What the part would be made from now. It follows from the job and the inputs alone, and never from a piece.
  [[nodiscard]] PieceLabel::Origin origin_of(uint32_t part);

  /// Empty if the part is up to date. `bytes` is then the size of its files.
  [[nodiscard]] std::string reason_to_build(uint32_t part, uint64_t& bytes);
  /// Whether the pieces of these parts are there, and made from the present inputs, by whichever shard.
  [[nodiscard]] bool has_pieces(std::span<const uint32_t> parts);
  /// Throws unless it is such a piece.
  [[nodiscard]] Piece open_piece(uint32_t part);

  /// Runs `join` while no other process joins this assembly, as far as locks reach.
  void take_turn(Cancel cancel, const std::function<void()>& join);
  /// Once no part will run any more.
  void drop_scratch() { scratch_.reset(); }

 private:
  [[nodiscard]] BuildState::InputSummary summarise(uint32_t part);
  [[nodiscard]] std::string hash_of_inputs(uint32_t part);

  const Assembly& assembly_;
  BuildState* state_;
  Shard shard_;
  Path folder_;
  std::string settings_hash_;
  std::once_flag judges_one_task_;
  BuildState::Need need_of_one_task_;  ///< as it was before any part ran
  std::mutex mutex_;
  std::optional<ScratchFolder> scratch_;
  std::vector<std::string> input_hashes_;  ///< by part; empty until it is needed
};

}  // namespace normbake
