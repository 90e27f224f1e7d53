#include "pipeline/inspect/compare_files.h"

#include <fmt/core.h>

#include <map>

#include "pipeline/inspect/compare_pair.h"
#include "pipeline/inspect/each_file.h"
#include "pipeline/inspect/file_list.h"
#include "pipeline/inspect/picture.h"
#include "pipeline/job/glob.h"
#include "pipeline/platform/folder.h"
#include "pipeline/platform/paths.h"

namespace normbake {
namespace {

using Status = FileComparison::Status;

bool have_same_bytes(const Path& first, const Path& second, Cancel cancel) {
  constexpr uint64_t kPieceBytes = 128 << 10;
  const File one = File::for_reading(first);
  const File other = File::for_reading(second);
  const uint64_t size = one.size();
  if (size != other.size()) return false;
  const Bytes a(std::min(size, kPieceBytes));
  const Bytes b(a.size());
  for (uint64_t offset = 0; offset < size; offset += kPieceBytes) {
    cancel.check();
    const size_t count = std::min(size - offset, kPieceBytes);
    one.read(offset, {a.data(), count});
    other.read(offset, {b.data(), count});
    if (std::memcmp(a.data(), b.data(), count) != 0) return false;
  }
  return true;
}

std::vector<std::string> files_to_compare(const Path& folder, const std::vector<std::string>& exclude) {
  std::vector<std::string> names = files_below(folder);
  if (exclude.empty()) return names;
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(folder / name);
  const GlobCandidates candidates(std::vector<std::string_view>(paths.begin(), paths.end()));
  for (const std::string& text : exclude) {
    for (const size_t index : Glob(folder, text).choose(candidates)) names[index].clear();
  }
  std::erase(names, "");
  return names;
}

FileComparison pair_of(const Path& first, const Path& second) {
  auto pair = result_for<FileComparison>(second);
  pair.first = first;
  return pair;
}

/// A file that only one folder has is a finished result.
std::vector<FileComparison> pair_up(const CompareRequest& request) {
  struct Sides {
    bool first = false;
    bool second = false;
  };
  std::map<std::string, Sides> names;
  for (const std::string& name : files_to_compare(request.first, request.exclude)) names[name].first = true;
  for (const std::string& name : files_to_compare(request.second, request.exclude)) names[name].second = true;
  if (names.empty()) throw Error(request.second, "neither folder has a file to compare; check their names");

  std::vector<FileComparison> pairs;
  for (const auto& [name, sides] : names) {
    FileComparison& pair = pairs.emplace_back(pair_of(request.first / name, request.second / name));
    if (!sides.second) {
      pair.status = Status::only_in_first;
      pair.problems = {fmt::format("{} is missing, though {} has it", pair.path.string(), request.first.string())};
    } else if (!sides.first) {
      pair.status = Status::only_in_second;
      pair.problems = {fmt::format("{} is new: {} lacks it", pair.path.string(), request.first.string())};
    }
  }
  return pairs;
}

void compare_in_folders(const CompareRequest& request, const InspectOptions& options, FileComparison& pair) {
  if (have_same_bytes(pair.first, pair.path, options.cancel)) {
    pair.status = Status::identical;
  } else if (is_image(pair.first)) {
    compare_pair(request, true, options, pair);
  } else {
    pair.status = Status::different;
    pair.problems = {fmt::format("{} differs from {} in its bytes", pair.path.string(), pair.first.string())};
  }
}

}  // namespace

void check_compare_request(const CompareRequest& request) {
  FolderListing::forget_all();
  const bool has_folder = is_listable_folder(request.first) || is_listable_folder(request.second);
  if (has_folder && (is_plain_file(request.first) || is_plain_file(request.second)))
    throw Error("one of the two is a folder and the other a file; compare two files, or two folders");
  if (has_folder && request.picture)
    throw Error("a picture shows the difference of two files; name those, not folders");
  if (is_plain_file(request.first) && !request.exclude.empty())
    throw Error("--exclude leaves out files of two folders; with two files, remove it");
  if (request.picture) check_picture_path(*request.picture, {request.first, request.second});
}

std::vector<FileComparison> compare_each_file(const CompareRequest& request, const InspectOptions& options,
                                              const OnResult<FileComparison>& on_result) {
  const bool has_folder = is_listable_folder(request.first) || is_listable_folder(request.second);
  std::vector<FileComparison> pairs{pair_of(request.first, request.second)};
  try {
    if (has_folder) pairs = pair_up(request);
  } catch (const Error& error) {
    pairs[0].problems = {error.what()};
  }
  inspect_each(pairs, options, on_result, [&](size_t /*index*/, FileComparison& pair, const InspectOptions& share) {
    if (has_folder) {
      compare_in_folders(request, share, pair);
    } else {
      compare_pair(request, false, share, pair);
    }
  });
  return pairs;
}

}  // namespace normbake
