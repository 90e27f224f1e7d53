#include "pipeline/plan/striped_file.h"

#include <fmt/core.h>

#include <numeric>

namespace normbake {

bool StripedFile::suits(const JobOutput& output) { return writer_for(output.path.text()).joins_stripes; }

bool StripedFile::suits(const Scene& scene, const JobOutput& output) {
  constexpr int64_t kFewestPixels = 1 << 20;
  const Size size = scene.surface().size();
  return size.height > kStripeRows && size.pixels() >= kFewestPixels && output.settings.output.resize.of(size) == size;
}

StripedFile::StripedFile(std::shared_ptr<const Scene> scene, const SurfaceFiles& files, const Target& target)
    : Assembly(std::move(scene), {target}),
      files_(files),
      size_(this->scene().surface().size()),
      stripes_(divide_up(size_.height, kStripeRows)) {}

Rect StripedFile::stripe(uint32_t part) const {
  return Rect{0, static_cast<int>(part) * kStripeRows, size_.width, kStripeRows}.clipped(Rect::of(size_));
}

std::vector<Rect> StripedFile::areas_of(uint32_t part) const {
  if (part == join()) return {};
  Rect baked = stripe(part);
  baked.height += MipChain::rows_below({.source = size_, .levels = kStripeLevels});
  return {scene().own_grid().from_north_up.mirrored(baked.clipped(Rect::of(size_)), size_)};
}

std::vector<uint32_t> StripedFile::needs_of(uint32_t part) const {
  std::vector<uint32_t> needs(part == join() ? stripes_ : 0);
  std::iota(needs.begin(), needs.end(), 0);
  return needs;
}

std::string StripedFile::title_of(uint32_t part) const {
  if (part == join()) return "the join of its stripes";
  return fmt::format("rows {} to {}", stripe(part).y, stripe(part).bottom() - 1);
}

std::vector<Path> StripedFile::claims_of(uint32_t part) const { return {part == join() ? targets()[0].path : Path()}; }

std::string StripedFile::name_of(uint32_t part) const { return part == join() ? "join" : std::to_string(part); }

/// A gap anywhere in a mosaic gives the whole file an alpha channel.
std::string StripedFile::shape_of(uint32_t /*part*/) const {
  return fmt::format("{}x{} {}", size_.width, size_.height, scene().surface().may_have_nodata(Rect::of(size_)));
}

Path StripedFile::folder_of(size_t target) const {
  const Path& path = targets()[target].path;
  return path.has_parent_path() ? path.parent_path() : Path(".");
}

}  // namespace normbake
