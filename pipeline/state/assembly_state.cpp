#include "pipeline/state/assembly_state.h"

#include "pipeline/platform/lock_file.h"
#include "pipeline/platform/paths.h"
#include "pipeline/state/content_hash.h"

namespace normbake {

AssemblyState::AssemblyState(const Assembly& assembly, BuildState* state, Shard shard)
    : assembly_(assembly), state_(state), shard_(shard) {
  if (state == nullptr) return;
  folder_ = state->pieces().adopt(assembly);
  for (const Target& target : assembly.targets()) settings_hash_ += hash_settings(target.output->settings);
  input_hashes_.resize(assembly.part_count());
}

Path AssemblyState::piece_path(uint32_t part) {
  if (state_ != nullptr) return PieceStore::path_of(folder_, assembly_, part);
  const std::lock_guard lock(mutex_);
  if (!scratch_) scratch_.emplace(assembly_.folder_of(0), shard_);
  return PieceStore::path_of(scratch_->path(), assembly_, part);
}

BuildState::InputSummary AssemblyState::summarise(uint32_t part) {
  BuildState::InputSummary all{.hash = assembly_.shape_of(part)};
  for (const Rect& area : assembly_.areas_of(part)) {
    for (const Target& target : assembly_.targets()) {
      const BuildState::InputSummary one =
          state_->summarise_inputs({.scene = &assembly_.scene(), .area = area}, *target.output);
      all.hash += one.hash;
      if (!all.changed) all.changed = one.changed;
    }
  }
  for (const uint32_t need : assembly_.needs_of(part)) all.hash += assembly_.name_of(need) + hash_of_inputs(need);
  all.hash = hash_text(all.hash);
  const std::lock_guard lock(mutex_);
  input_hashes_[part] = all.hash;
  return all;
}

std::string AssemblyState::hash_of_inputs(uint32_t part) {
  std::unique_lock lock(mutex_);
  if (!input_hashes_[part].empty()) return input_hashes_[part];
  lock.unlock();
  return summarise(part).hash;
}

PieceLabel::Origin AssemblyState::origin_of(uint32_t part) {
  if (state_ == nullptr) return {};
  return {.version = version(), .settings = settings_hash_, .inputs = hash_of_inputs(part)};
}

std::string AssemblyState::reason_to_build(uint32_t part, uint64_t& bytes) {
  if (const std::optional<Task> whole = state_ != nullptr ? assembly_.as_one_task() : std::nullopt) {
    // Another shard may have joined it since.
    const bool is_join = assembly_.stage_of(part) > 0;
    std::call_once(judges_one_task_, [&] { need_of_one_task_ = state_->need_of(*whole); });
    const BuildState::Need need = is_join ? state_->need_of(*whole) : need_of_one_task_;
    if (is_join) bytes = need.kept.bytes;
    if (is_join || need.stale.empty()) return need.reason;
  }
  const Path path = state_ != nullptr ? piece_path(part) : Path();
  const std::optional<Piece> piece = Piece::open(path);
  if (!piece) return "there is no record of it";
  const PieceLabel& label = piece->label();
  if (label.origin.version != version()) return "normbake's version changed";
  if (label.origin.settings != settings_hash_) return "the settings changed";
  if (const BuildState::InputSummary inputs = summarise(part); label.origin.inputs != inputs.hash)
    return inputs.reason();
  std::string change = state_->pieces().find_change(path, *piece);
  if (change.empty()) bytes = label.bytes;
  return change;
}

bool AssemblyState::has_pieces(std::span<const uint32_t> parts) {
  // Looking for them all first spares an early shard the hashing of other shards' inputs.
  const auto exists = [&](uint32_t part) { return is_there(piece_path(part)); };
  const auto is_current = [&](uint32_t part) {
    const std::optional<Piece> piece = Piece::open(piece_path(part));
    return piece && piece->label().origin == origin_of(part);
  };
  return std::ranges::all_of(parts, exists) && std::ranges::all_of(parts, is_current);
}

Piece AssemblyState::open_piece(uint32_t part) {
  std::optional<Piece> piece = Piece::open(piece_path(part));
  if (!piece || piece->label().origin != origin_of(part))
    throw Error(piece_path(part), "another run has changed this piece of the build; run again when that has ended");
  return std::move(*piece);
}

void AssemblyState::take_turn(Cancel cancel, const std::function<void()>& join) {
  const Path path = folder_ / "joining";
  const File lock = state_ != nullptr ? wait_for_lock(path, cancel) : File();
  if (state_ != nullptr && shard_.count > 1) state_->refresh();
  join();
  if (lock.is_open()) remove_file(path);
}

}  // namespace normbake
