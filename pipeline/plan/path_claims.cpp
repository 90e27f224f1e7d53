#include "pipeline/plan/path_claims.h"

#include <xxhash.h>

#include <algorithm>
#include <tuple>
#include "pipeline/platform/paths.h"

namespace normbake {

uint64_t PathClaims::identity(const Path& path) const {
  std::string real;
  if (const std::optional<Path> target = target_of_link(path)) {
    real = *target;
  } else {
    const std::lock_guard lock(mutex_);
    const auto [folder, added] = real_folders_.try_emplace(path.parent_path().native());
    if (added) folder->second = real_path(path.parent_path());
    real = folder->second / path.filename();
  }
  return XXH3_64bits(real.data(), real.size());
}

std::vector<PathClaims::Clash> PathClaims::settle() {
  claims_.shrink_to_fit();
  std::ranges::sort(claims_, {}, [](const Claim& claim) {
    return std::tuple(claim.identity, claim.use, claim.writer.task, claim.writer.target);
  });
  std::vector<Clash> clashes;
  const Claim* first = nullptr;
  for (const Claim& claim : claims_) {
    if (first == nullptr || first->identity != claim.identity) {
      first = &claim;
    } else if (claim.use == Use::output) {
      clashes.push_back({.writer = claim.writer, .is_job_file = first->use == Use::job_file});
      if (first->use == Use::output) clashes.back().earlier_writer = first->writer;
    }
  }
  std::ranges::sort(clashes, {}, [](const Clash& clash) { return clash.writer.task; });
  return clashes;
}

bool PathClaims::is_claimed(const Path& path) const {
  return std::ranges::binary_search(claims_, identity(path), {}, &Claim::identity);
}

}  // namespace normbake
