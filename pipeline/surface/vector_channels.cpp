#include "pipeline/surface/vector_channels.h"

#include "pipeline/formats/gpu/moved_channels.h"

namespace normbake {
namespace {

/// The channels with these one-letter names, up to the first that is missing.
std::vector<int> channels_named(const Metadata& metadata, std::string_view letters) {
  std::vector<int> found;
  for (const char letter : letters) {
    const int index = find_channel(metadata, std::string(1, letter));
    if (index < 0) break;
    found.push_back(index);
  }
  return found;
}

/// The two or three channels that hold the vectors. Throws if the file has none such.
std::vector<int> vector_channels(const ImageFile& file, bool has_alpha) {
  for (const std::string_view letters : {"rgb", "xyz"}) {
    std::vector<int> named = channels_named(file.metadata, letters);
    if (named.size() >= 2) return named;
  }
  const int colors = file.layout.channels - (has_alpha ? 1 : 0);
  if (colors == 3) return {0, 1, 2};
  throw Error(file.path,
              "is no normal map: it has no red and green; if it is a height map, bake it with 'normbake planar'");
}

/// The channels of x, y and, if it is there, z in a packed list. Throws for any other content.
std::vector<int> listed_axes(const ImageFile& file, const Content& content) {
  const std::vector<int> named = channels_named(file.metadata, "rgba");
  std::vector<int> channels;
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = std::ranges::find_if(content.parts, [&](const Content::Part& candidate) {
      return candidate.map == find_map(kNormalPlane) && candidate.axis == axis;
    });
    const auto position = static_cast<int>(part - content.parts.begin());
    if (part == content.parts.end() || position >= file.layout.channels) break;
    channels.push_back(position < std::ssize(named) ? named[position] : position);
  }
  if (channels.size() < 2)
    throw Error(file.path, "is no normal map: it was baked with 'map: " + content.to_text() + "'");
  return channels;
}

}  // namespace

VectorChannels VectorChannels::of(const ImageFile& file) {
  VectorChannels found{.record = OutputRecord::parse(file.metadata.description),
                       .alpha = find_channel(file.metadata, "a")};
  if (found.record) found.format = found.record->vectors;
  if (found.record && !found.record->content.is_vector()) {
    found.values = listed_axes(file, found.record->content);
  } else if (const auto moved = found.record ? std::nullopt : moved_vector_channels(file)) {
    found.values.assign(moved->begin(), moved->end());
    found.alpha = -1;
  } else {
    found.values = vector_channels(file, found.alpha >= 0);
  }
  found.full_scale = file.metadata.max_value.value_or(1 / interpret_channel(file, 0).values.scale);
  if (found.values.size() == 2 && found.format.encoding == Encoding::xyz) found.format.encoding = Encoding::xy;
  if (found.format.encoding != Encoding::xyz) found.values.resize(2);
  return found;
}

std::vector<SourcePtr> vector_sources(const Surface& surface) {
  const ImageFile& first = *surface.rasters()[0].file;
  const VectorChannels model = VectorChannels::of(first);
  const auto recipe_for = [&](const ImageFile& file, size_t value) {
    const VectorChannels own = VectorChannels::of(file);
    if (own.format != model.format)
      throw Error(file.path, "stores its vectors in another way than " + first.path + "; convert each of them alone");
    return unit_recipe(file, own.values[value]);
  };
  std::vector<SourcePtr> sources;
  const size_t values = format_of(model, surface.verdict().vectors).encoding == Encoding::xyz ? 3 : 2;
  for (size_t value = 0; value < values; ++value)
    sources.push_back(surface.source_by([&](const ImageFile& file) { return recipe_for(file, value); }));
  if (model.records_a_mask()) sources.push_back(alpha_source(surface));
  return sources;
}

SourcePtr alpha_source(const Surface& surface) {
  return surface.source_by([](const ImageFile& file) { return in_own_values(interpret_mask(file, true)); });
}

}  // namespace normbake
