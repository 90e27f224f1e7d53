#include "pipeline/run/path_claims.h"

#include <fmt/core.h>

namespace normbake {
namespace {

Error overwrites_input(const Path& path, const Place& output) {
  return {output, fmt::format("the output {} is also an input; give it another name or folder", path.string())};
}

}  // namespace

void PathClaims::read(const Path& path, const Place& place) {
  const Claim& claim = claims_.emplace(identity(path), Claim{false, place, {}}).first->second;
  if (claim.written) throw overwrites_input(path, claim.place);
}

void PathClaims::write(const Path& path, const Place& place, const Path& input) {
  const auto [entry, added] = claims_.emplace(identity(path), Claim{true, place, input.string()});
  const Claim& other = entry->second;
  if (added) return;
  if (!other.written) throw overwrites_input(path, place);
  const std::string line = other.place.line != place.line ? fmt::format(" on line {}", other.place.line) : "";
  throw Error(place, fmt::format("{} would be written twice, from {}{} and from {}; make the names differ, with "
                                 "{{stem}}, {{dir}} or {{x}} and {{y}}, or join georeferenced tiles with 'mosaic'",
                                 path.string(), other.input, line, input.string()));
}

std::string PathClaims::identity(const Path& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const auto real = [&](const Path& given) {
    const Path absolute = fs::absolute(given.empty() ? "." : given, error);
    const Path resolved = fs::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : resolved;
  };
  if (fs::is_symlink(path, error)) return real(path.parent_path() / fs::read_symlink(path, error));
  const auto [folder, added] = real_folders_.try_emplace(path.parent_path().native());
  if (added) folder->second = real(path.parent_path());
  return folder->second / path.filename();
}

}  // namespace normbake
