#include "pipeline/plan/job_inputs.h"

#include <fmt/core.h>

#include <unordered_set>

#include "pipeline/plan/overridden.h"
#include "pipeline/plan/tile_sets.h"
#include "pipeline/platform/paths.h"

namespace normbake {
namespace {

void drop_excluded(const Job& job, std::vector<InputMatch>& matches) {
  if (job.exceptions.exclude.empty()) return;
  std::vector<std::string_view> paths;
  paths.reserve(matches.size());
  for (const InputMatch& match : matches) paths.emplace_back(match.path);
  const GlobCandidates candidates(paths);
  for (const Glob& glob : job.exceptions.exclude) {
    for (const size_t index : glob.choose(candidates)) matches[index].path.clear();
  }
  std::erase_if(matches, [](const InputMatch& match) { return match.path.empty(); });
}

Path identity_of(const Path& path) { return absolute_path(path).lexically_normal(); }

/// Where `job` would write for these inputs. One that would replace itself is left out, to be refused with the reason.
void add_outputs(const Job& job, const std::vector<InputMatch>& inputs, std::unordered_set<std::string>& outputs) {
  for (const InputMatch& input : inputs) {
    for (const JobOutput& output : job.outputs) {
      const Path path = identity_of(output.path.expand(input.fields));
      if (path != identity_of(input.path)) outputs.insert(path);
    }
  }
}

/// One list for each text of the captures that name sets, whatever its letter case.
std::vector<std::vector<InputMatch>> split_by_captures(const Job& job, std::vector<InputMatch> files) {
  Captures dividing = job.captures;
  std::erase_if(dividing, [&](const std::string& capture) { return !job.has_sets_named_by(capture); });
  std::map<std::string, std::vector<InputMatch>> by_text;
  for (InputMatch& file : files) {
    std::string text;
    for (const std::string& capture : dividing) text += lower_case(file.fields.text_of(capture)) + '/';
    by_text[text].push_back(std::move(file));
  }
  std::vector<std::vector<InputMatch>> sets;
  sets.reserve(by_text.size());
  for (auto& entry : by_text) sets.push_back(std::move(entry.second));
  return sets;
}

/// A word in braces that is no capture, though it may be meant as one.
std::optional<std::string> unused_capture(const Job& job, const JobInput& input) {
  for (const std::string& word : captures_in(input.pattern.text())) {
    if (std::ranges::count(job.captures, word) == 0) return word;
  }
  return std::nullopt;
}

Error no_match(const Job& job, const JobInput& input) {
  const std::string& text = input.pattern.text();
  if (const std::optional<std::string> word = unused_capture(job, input)) {
    return {input.place, fmt::format("'{}' matches no input; no output uses {}, so it is plain text: use it in an "
                                     "output, or write '*'",
                                     text, *word)};
  }
  return {input.place,
          fmt::format("'{}' matches no input; check the pattern (its wildcards are *, **, ?, [a-z] and {{a,b}}){}",
                      text, input.place.file.empty() ? "" : ", which starts at the job file's folder")};
}

}  // namespace

std::vector<InputGroup> JobInputs::find(const Job& job) {
  std::vector<InputGroup> groups = find_surfaces(job);
  if (groups.empty() && !job.inputs.empty())
    warnings_.emplace_back(Error(job.place, "'exclude' leaves this job no input").what());
  return apply_overrides(job, std::move(groups), matched_overrides_);
}

std::vector<InputGroup> JobInputs::find_surfaces(const Job& job) {
  std::vector<InputGroup> groups;
  std::vector<InputMatch> mosaic;
  std::unordered_set<std::string> seen;
  std::optional<size_t> failed;
  for (const JobInput& input : job.inputs) {
    std::vector<InputMatch> matches;
    try {
      matches = find_files(job, input);
    } catch (const Error& error) {
      failed = groups.size();
      groups.push_back({.job = &job, .error = error.what()});
    }
    drop_excluded(job, matches);
    if (job.inputs.size() > 1)
      std::erase_if(matches, [&](const InputMatch& match) { return !seen.insert(match.path).second; });
    if (input.pattern.has("{x}")) {
      add_tile_sets(job, input, std::move(matches), groups);
    } else if (job.settings.tiles.mosaic) {
      std::ranges::move(matches, std::back_inserter(mosaic));
    } else if (!matches.empty()) {
      groups.push_back({.job = &job, .files = std::move(matches)});
    }
  }
  if (failed) {
    // With a part of its inputs missing, a mosaic would replace a good output by one with a hole.
    groups[*failed].files = std::move(mosaic);
  } else {
    add_mosaics(job, std::move(mosaic), groups);
  }
  return groups;
}

void JobInputs::add_tile_sets(const Job& job, const JobInput& input, std::vector<InputMatch> tiles,
                              std::vector<InputGroup>& groups) {
  for (std::vector<InputMatch>& of_one_name : split_by_captures(job, std::move(tiles))) {
    for (std::vector<InputMatch>& set : group_tiles(std::move(of_one_name), job)) {
      if (const auto holes = describe_holes(set, input.pattern.text())) warnings_.push_back(*holes);
      groups.push_back({.job = &job, .files = std::move(set), .is_tile_set = true});
    }
  }
}

void JobInputs::add_mosaics(const Job& job, std::vector<InputMatch> files, std::vector<InputGroup>& groups) {
  const size_t file_count = files.size();
  std::vector<std::vector<InputMatch>> mosaics = split_by_captures(job, std::move(files));
  if (file_count > 1 && mosaics.size() == file_count) {
    warnings_.emplace_back(Error(job.place,
                                 "a capture before a wildcard gives a mosaic for each of its texts, which here leaves "
                                 "every file alone; for one without seams, name the outputs by {stem}")
                               .what());
  }
  for (std::vector<InputMatch>& mosaic : mosaics)
    groups.push_back({.job = &job, .files = std::move(mosaic), .is_tile_set = true});
}

std::vector<InputMatch> JobInputs::find_files(const Job& job, const JobInput& input) const {
  std::vector<InputMatch> matches;
  try {
    matches = input.pattern.find();
  } catch (const Error& error) {
    if (!error.place().file.empty()) throw;
    throw Error(input.place, error.what());
  }
  if (!input.pattern.is_plain_path() && job.kernel->input == InputRole::normals) {
    std::erase_if(matches, [&](const InputMatch& match) { return is_output_by_name(match.path); });
  } else if (!input.pattern.is_plain_path()) {
    std::erase_if(matches, [&](const InputMatch& match) { return is_output(match.path); });
  } else if (unused_capture(job, input) && !is_there(matches[0].path)) {
    matches.clear();
  }
  if (matches.empty()) throw no_match(job, input);
  return matches;
}

bool JobInputs::is_output(const Path& path) const {
  const Provenance known = provenance_(path);
  if (known == Provenance::built) return true;
  return output_names_.could_make(path) && cannot_be_heights(path, known == Provenance::built_and_touched);
}

bool JobInputs::is_output_by_name(const Path& path) const {
  const Provenance known = provenance_(path);
  if (known == Provenance::built || (known == Provenance::built_and_touched && is_made_by_normbake(path))) return true;
  if (!output_names_.could_make(path)) return false;
  if (!all_outputs_) all_outputs_ = list_outputs();
  return all_outputs_->contains(identity_of(path));
}

std::unordered_set<std::string> JobInputs::list_outputs() const {
  std::unordered_set<std::string> outputs;
  for (const Job& job : jobs_) {
    if (job.inputs.empty()) add_outputs(job, {{}}, outputs);
    for (const JobInput& input : job.inputs) {
      try {
        std::vector<InputMatch> matches = input.pattern.find();
        drop_excluded(job, matches);
        add_outputs(job, matches, outputs);
      } catch (const Error&) {  // that job will fail, and say why
      }
    }
  }
  return outputs;
}

std::vector<std::string> JobInputs::warnings() const {
  std::vector<std::string> all = jobs_.front().file->warnings;
  all.insert(all.end(), warnings_.begin(), warnings_.end());
  std::ranges::copy(describe_unmatched(jobs_, matched_overrides_), std::back_inserter(all));
  return all;
}

}  // namespace normbake
