#include <algorithm>
#include <cmath>

#include "pipeline/formats/gdal/vrt_rewrite.h"
#include "pipeline/formats/length_unit.h"

namespace normbake {
namespace {

using Sources = std::vector<const VrtSource*>;

/// The sources whose values reach the first band as they are stored.
Sources plain_sources(const VrtTree& tree) {
  const CPLXMLNode* first_band = tree.bands().at(0);
  Sources found;
  for (const VrtSource& source : tree.sources) {
    const bool gathered = source.band == first_band && !is_named(source.element, "Overview");
    if ((gathered || is_named(source.name, "SourceDataset")) && !source.is_converted()) found.push_back(&source);
  }
  return found;
}

/// Where normbake knows more of a source's place than GDAL did when it made the VRT.
void inherit_place(const Metadata& source, Metadata& vrt) {
  if (!source.is_placed_anew || !vrt.georeference || !source.georeference) return;
  Georeference& place = *vrt.georeference;
  if (place.crs.kind == Crs::Kind::unknown) place.crs = source.georeference->crs;
  place.transform[5] = std::copysign(place.transform[5], source.georeference->transform[5]);
}

/// GDAL's tools drop these. What the VRT does state, its maker has chosen.
void inherit(const Metadata& source, bool warped, Metadata& vrt) {
  vrt.is_placed_anew = source.is_placed_anew;
  vrt.positive = source.positive;
  vrt.first_is_height = source.first_is_height;
  if (!warped) inherit_place(source, vrt);
  if (vrt.scaling == ValueMap{}) vrt.scaling = source.scaling;
  if (!vrt.unit.empty()) return;
  vrt.unit = source.unit;
  if (!vrt.georeference || !source.georeference || vrt.georeference->crs.vertical_unit) return;
  // Warping to a map in metres leaves the heights of a map in feet as they are.
  const bool has_own_unit = warped || source.georeference->crs.vertical_unit;
  if (has_own_unit) vrt.georeference->crs.vertical_unit = unit_in_metres(source);
}

void require_comparable_units(const Sources& sources) {
  for (const VrtSource* source : sources) {
    const std::string_view unit = source->image->metadata.unit;
    const auto has_other = [&](const VrtSource* other) { return other->image->metadata.unit != unit; };
    if (unit.empty() || parse_length_unit(unit)) continue;
    if (std::ranges::none_of(sources, has_other)) return;
    throw Error(source->path, "its unit '" + std::string(unit) +
                                  "' is no known length, and differs from that of the VRT's other sources; set it with "
                                  "gdal_edit.py -units");
  }
}

}  // namespace

void unify_heights(VrtTree& tree, Metadata& metadata) {
  const Sources sources = plain_sources(tree);
  if (sources.empty()) return;
  require_comparable_units(sources);
  const auto unit_of = [](const VrtSource* source) { return unit_in_metres(source->image->metadata); };
  const auto with_unit = std::ranges::find_if(sources, [&](auto* source) { return unit_of(source).has_value(); });
  const VrtSource* model = with_unit != sources.end() ? *with_unit : sources[0];
  inherit(model->image->metadata, tree.is_warped(), metadata);

  const bool units_differ = std::ranges::any_of(sources, [&](const VrtSource* source) {
    constexpr double kRounding = 1e-9;
    const double common = unit_of(model).value_or(1);
    return std::abs(unit_of(source).value_or(common) / common - 1) > kRounding;
  });
  const bool scales_differ = std::ranges::any_of(
      sources, [&](auto* source) { return source->image->metadata.scaling != model->image->metadata.scaling; });
  if (!units_differ && !scales_differ) return;

  tree.use_floats();
  const double common_unit = unit_in_metres(metadata).value_or(1);
  const ValueMap common = metadata.scaling;
  for (const VrtSource* source : sources) {
    const ValueMap own = scales_differ ? source->image->metadata.scaling : common;
    const double unit = units_differ ? unit_of(source).value_or(common_unit) / common_unit : 1;
    source->make_complex();
    if (!is_named(source->element, "ComplexSource") && !is_named(source->element, "KernelFilteredSource"))
      throw Error(tree.path, "its sources differ in unit or scale; build it again with gdalbuildvrt");
    set_xml_number(source->element, "ScaleRatio", own.scale * unit / common.scale);
    set_xml_number(source->element, "ScaleOffset", (own.offset * unit - common.offset) / common.scale);
  }
}

}  // namespace normbake
