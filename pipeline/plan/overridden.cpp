#include "pipeline/plan/overridden.h"

#include <fmt/core.h>

#include "pipeline/job/faults.h"

namespace normbake {
namespace {

/// Of a job's overrides, in order.
using Indices = std::vector<size_t>;

/// For each file of the groups in turn.
std::vector<Indices> match_overrides(const Job& job, const std::vector<InputGroup>& groups,
                                     std::set<const Value*>& matched) {
  std::vector<std::string_view> paths;
  for (const InputGroup& group : groups) {
    for (const InputMatch& file : group.files) paths.emplace_back(file.path);
  }
  // Nobody knows what an override would have matched among files that could not be listed.
  const bool is_complete = std::ranges::all_of(groups, [](const InputGroup& group) { return group.error.empty(); });
  const GlobCandidates candidates(paths);
  std::vector<Indices> of_files(paths.size());
  for (size_t index = 0; index < job.exceptions.overrides.size(); ++index) {
    const Override& one = *job.exceptions.overrides[index];
    for (const Glob& glob : one.match) {
      const std::vector<size_t> files = glob.choose(candidates);
      if (!files.empty() || !is_complete) matched.insert(one.map.get());
      for (const size_t file : files) {
        if (of_files[file].empty() || of_files[file].back() != index) of_files[file].push_back(index);
      }
    }
  }
  return of_files;
}

void check_tiles_agree(const InputGroup& set, std::span<const Indices> of_tiles, Faults& faults) {
  const auto before_change = std::ranges::adjacent_find(of_tiles, std::not_equal_to());
  if (before_change == of_tiles.end()) return;
  size_t inside = before_change - of_tiles.begin();
  size_t outside = inside + 1;
  Indices differing;
  std::ranges::set_symmetric_difference(of_tiles[inside], of_tiles[outside], std::back_inserter(differing));
  if (!std::ranges::binary_search(of_tiles[inside], differing[0])) std::swap(inside, outside);
  faults.add({set.job->exceptions.overrides[differing[0]]->map->place,
              fmt::format("this override matches {} but not {}, and the tiles of one surface share their options; "
                          "match them all",
                          set.files[inside].path, set.files[outside].path)},
             "match");
}

std::string describe_unmatched(const Override& one) {
  std::vector<std::string> globs;
  bool has_slash = false;
  for (const Glob& glob : one.match) {
    globs.push_back("'" + glob.text() + "'");
    has_slash |= contains(glob.text(), "/");
  }
  const char* rule = has_slash
                         ? "with a slash starts at the folder of the file that it is written in, or with '**/' anywhere"
                         : "without a slash must match a file's whole name, with its extension";
  return Error(one.map->place,
               fmt::format("no input matches {}, so this override does nothing; a glob {}", list_choices(globs), rule))
      .what();
}

}  // namespace

std::vector<InputGroup> apply_overrides(const Job& job, std::vector<InputGroup> groups,
                                        std::set<const Value*>& matched) {
  if (job.exceptions.overrides.empty()) return groups;
  const std::vector<Indices> of_all_files = match_overrides(job, groups, matched);
  std::span<const Indices> rest = of_all_files;
  std::vector<InputGroup> result;
  Faults faults;
  for (InputGroup& group : groups) {
    const std::span<const Indices> of_files = rest.first(group.files.size());
    rest = rest.subspan(of_files.size());
    if (group.is_tile_set) {
      check_tiles_agree(group, of_files, faults);
      group.job = &job.with_overrides(of_files[0], faults);
    }
    if (group.is_tile_set || !group.error.empty()) {
      result.push_back(std::move(group));
      continue;
    }
    for (size_t i = 0; i < of_files.size(); ++i) {
      if (i == 0 || of_files[i] != of_files[i - 1]) result.push_back({.job = &job.with_overrides(of_files[i], faults)});
      result.back().files.push_back(std::move(group.files[i]));
    }
  }
  faults.throw_if_any();
  return result;
}

std::vector<std::string> describe_unmatched(std::span<const Job> jobs, std::set<const Value*> matched) {
  std::vector<std::string> warnings;
  for (const Job& job : jobs) {
    for (const auto& one : job.exceptions.overrides) {
      if (matched.insert(one->map.get()).second) warnings.push_back(describe_unmatched(*one));
    }
  }
  return warnings;
}

}  // namespace normbake
