#include "pipeline/surface/vector_channels.h"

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

}  // namespace

VectorChannels VectorChannels::of(const ImageFile& file) {
  VectorChannels found{.record = OutputRecord::parse(file.metadata.description),
                       .alpha = find_channel(file.metadata, "a")};
  if (found.record) found.format = found.record->vectors;
  found.values = vector_channels(file, found.alpha >= 0);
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
