#include "pipeline/kernels/kernel_setup.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "normbake/planar.h"
#include "normbake/sphere.h"
#include "pipeline/geo/ground.h"

namespace normbake {
namespace {

constexpr double kTextureLimit = 16;
constexpr double kMostExaggeration = 20;

const char* ground_option(KernelKind kind) { return kind == KernelKind::planar ? "pixel_size" : "radius"; }

/// The surface as one kernel sees it.
struct SurfaceFacts {
  Size size;
  int tile_width = 0;  ///< the image's width, or one tile's
  const Interpretation& meaning;
  const std::optional<Georeference>& georeference;
  bool has_tile_address = false;
  Solid solid = Solid::dark;
};

/// What is known about the ground that the heights are measured against.
struct GroundFacts {
  KernelKind kind;
  bool given;                   ///< by the user
  bool known;                   ///< by the user or the file
  double whole;                 ///< the length that is 100%
  double metres;                ///< in its unit
  std::array<double, 2> pixel;  ///< its width and height in the middle of the surface
};

Amplitude default_amplitude(const Settings& settings, const SurfaceFacts& facts, const GroundFacts& ground) {
  const SampleRecipe& recipe = facts.meaning.recipe;
  const bool unexplained =
      is_unsigned(recipe.type) && settings.read.values.value_or(Values::two_byte) == Values::two_byte;
  if (unexplained && facts.georeference && recipe.mix == ChannelMix::luma && recipe.type == SampleType::u8) {
    throw Error(
        "a map in 8-bit colour is rarely plain heights; give 'values: terrain-rgb' or 'values: terrarium', or "
        "'amplitude'");
  }
  if (unexplained && !facts.meaning.elevation && (ground.given || facts.has_tile_address)) {
    throw Error(
        fmt::format("its unsigned samples may be heights or 0..1; give {}'amplitude' as the height that the value "
                    "{:.0f} stands for",
                    recipe.mix == ChannelMix::two_bytes ? "" : "'values: stored' if they are heights, or ",
                    1 / facts.meaning.values.scale));
  }
  if (!facts.meaning.elevation) return {1, true};
  if (!facts.meaning.unknown_unit.empty()) {
    throw Error(fmt::format("its unit of height, '{}', is no known length; give 'amplitude' as that unit in metres",
                            facts.meaning.unknown_unit));
  }
  if (!ground.known) {
    throw Error(fmt::format(
        "this is elevation data of unknown ground size{}; give '{}', in the heights' unit, for true slopes, or "
        "'amplitude' as the height of value 1",
        facts.georeference ? " (it has no CRS, and its cells may be degrees)" : "", ground_option(ground.kind)));
  }
  return {1, false};
}

/// For the survey. `height` is that of value 1, in the ground's unit.
void describe_relief(const Settings& settings, const SurfaceFacts& facts, const GroundFacts& ground, double height,
                     KernelSetup& setup) {
  const Interpretation& meaning = facts.meaning;
  const bool is_land = meaning.elevation && settings.read.values != Values::unit;
  const double pixel_width = ground.pixel[0] * ground.metres;
  const double pixel_height = ground.pixel[1] * ground.metres;
  setup.fills = FillScale{};
  if (!is_land || height == 0) return;

  // An amplitude below 1 converts the heights. One above it only exaggerates them.
  const double metres = std::min(std::abs(height) * ground.metres, std::abs(meaning.metres.value_or(1)));
  const double stored_per_metre = 1 / (metres * std::abs(meaning.values.scale));
  constexpr double kSteepestCoast = 2.747;  // the tangent of 70 degrees
  setup.fills = {.gap = FillScale().gap * stored_per_metre,
                 .cliff = kSteepestCoast * std::max(pixel_width, pixel_height) * stored_per_metre,
                 .has_sea = true};

  const double semi_major = facts.georeference ? facts.georeference->crs.semi_major : 0;
  setup.relief = {.pixel_width = pixel_width,
                  .pixel_height = pixel_height,
                  .planet_radius = ground.kind == KernelKind::spherical && ground.known ? ground.whole : 0,
                  .is_on_earth = std::abs(semi_major - Crs::web_mercator().semi_major) < 30'000,
                  .is_assumed = !settings.amplitude && !ground.given};
}

/// Coordinates in metres under a CRS in degrees would give pixels of a thousand kilometres.
void check_latitudes(const Georeference& place, Size size, KernelKind kind) {
  if (place.crs.kind != Crs::Kind::geographic) return;
  // Grids are often a pixel or two larger than the globe.
  const double margin = std::min(2 * std::abs(place.transform[5]) * place.crs.unit, std::numbers::pi / 8);
  for (const double y : {place.y_at(0, 0), place.y_at(size.width, size.height)}) {
    if (std::abs(y) * place.crs.unit <= std::numbers::pi / 2 + margin) continue;
    throw Error(
        fmt::format("it would reach latitude {:.10g}, so its CRS ({}) is wrong; assign the right one with "
                    "gdal_edit.py{}",
                    y, place.crs.name, kind == KernelKind::planar ? ", or give 'pixel_size'" : ""));
  }
}

/// How many columns lead once round the world, if the grid's rows follow the equator.
std::optional<double> columns_round_the_world(const Georeference& place) {
  const Crs& crs = place.crs;
  if (place.rotated() || crs.semi_major == 0) return std::nullopt;
  const double circle = 2 * std::numbers::pi * (crs.kind == Crs::Kind::geographic ? 1 : crs.semi_major);
  return circle / std::abs(place.transform[1] * crs.unit);
}

void choose_edges(const Settings& settings, const SurfaceFacts& facts, PlanarSettings& planar) {
  const auto columns = facts.georeference ? columns_round_the_world(*facts.georeference) : std::nullopt;
  const auto closes_after = [&](int count) { return columns && std::abs(*columns - count) < 0.1; };
  planar.last_column_repeats_first = closes_after(facts.size.width - 1);
  const bool is_world = planar.last_column_repeats_first || closes_after(facts.size.width);
  const std::array edges =
      settings.edge.value_or(std::array{is_world ? Edge::wrap : Edge::extrapolate, Edge::extrapolate});
  planar.edge_x = edges[0];
  planar.edge_y = edges[1];
}

/// Returns the height of value 1, in the ground's unit.
double resolve_amplitude(const Settings& settings, const SurfaceFacts& facts, const GroundFacts& ground,
                         KernelSetup& setup) {
  const Interpretation& meaning = facts.meaning;
  const Amplitude amplitude = settings.amplitude ? *settings.amplitude : default_amplitude(settings, facts, ground);
  if (!settings.amplitude && !meaning.elevation && is_float(meaning.recipe.type))
    setup.value_limit = kTextureLimit / std::abs(meaning.values.scale);

  double height = amplitude.percent ? amplitude.number / 100 * ground.whole : amplitude.number;
  setup.scale = amplitude.percent ? fmt::format("amplitude {:g}% = {:g}", amplitude.number, height)
                                  : fmt::format("amplitude {:g}", height);
  if (amplitude.percent && meaning.elevation && settings.read.values != Values::unit &&
      std::abs(height) > kMostExaggeration) {
    setup.warning = fmt::format(
        "amplitude {:g}% makes this elevation data {:.0f} times as steep; give a plain number, such as 2 for twice as "
        "steep",
        amplitude.number, std::abs(height));
  }
  if (!amplitude.percent && settings.read.values != Values::unit) {
    const double own_unit = meaning.metres.value_or(1);
    height *= own_unit / ground.metres;
    if (own_unit != 1) setup.scale += fmt::format(", heights in units of {:g} m", own_unit);
  }
  setup.fingerprint = fmt::format("{} {} {}", height, meaning.values.scale, meaning.values.offset);
  describe_relief(settings, facts, ground, height, setup);
  return height;
}

KernelSetup set_up_planar(const Settings& settings, const SurfaceFacts& facts) {
  const auto& place = facts.georeference;
  PlanarSettings planar{.stencil = settings.stencil};
  choose_edges(settings, facts, planar);
  const bool from_file = place && !settings.pixel_size && !looks_like_degrees(*place, facts.size);
  const auto [width, height] = settings.pixel_size.value_or(std::array{1.0, 1.0});
  if (from_file) {
    check_latitudes(*place, facts.size, KernelKind::planar);
    planar.ground = true_ground(*place, facts.size);
  } else if (place) {
    // The size is the user's, but the directions are still the file's.
    Georeference resized{place->transform, {.axes = place->crs.axes}};
    auto& t = resized.transform;
    const double across = width / std::hypot(t[1], t[4]);
    const double down = height / std::hypot(t[2], t[5]);
    t = {0, t[1] * across, t[2] * down, 0, t[4] * across, t[5] * down};
    planar.ground = true_ground(resized, facts.size);
  } else {
    planar.ground = Ground::of_pixel(width, height);
  }

  const int step = std::max(1, planar.ground.column_step);
  const GroundScale middle = planar.ground.at(facts.size.width / 2 / step * step, facts.size.height / 2);
  const double pixel_width = 1 / std::hypot(middle.east_from_right, middle.north_from_right);
  const double pixel_height = 1 / std::hypot(middle.east_from_up, middle.north_from_up);
  const GroundFacts ground{KernelKind::planar,
                           settings.pixel_size.has_value(),
                           settings.pixel_size || from_file,
                           pixel_width * facts.tile_width,
                           place ? place->crs.ground_unit() : 1,
                           {pixel_width, pixel_height}};
  KernelSetup setup;
  planar.amplitude = resolve_amplitude(settings, facts, ground, setup) * facts.meaning.values.scale;
  setup.scale += fmt::format(", pixel size {:.5g} x {:.5g}", pixel_width, pixel_height);
  if (from_file && place->crs.kind != Crs::Kind::unknown) {
    setup.scale += ground.metres == 1 ? " m" : fmt::format(" units of {:g} m", ground.metres);
    if (place->crs.kind == Crs::Kind::geographic || place->crs.kind == Crs::Kind::web_mercator ||
        planar.ground.column_step > 0)
      setup.scale += " in the middle";
  }
  setup.fingerprint += fmt::format(" {} {}", planar.edge_x == Edge::wrap, planar.last_column_repeats_first);
  if (planar.ground.column_step > 0)
    setup.fingerprint += fmt::format(" {} {} {}", step, place->transform[0], place->transform[3]);
  setup.kernel = planar_kernel(facts.size, planar);
  return setup;
}

Graticule choose_graticule(const Settings& settings, const SurfaceFacts& facts) {
  Graticule globe = Graticule::of_globe(facts.size, settings.registration.value_or(Registration::pixel));
  if (!facts.georeference) return globe;
  check_latitudes(*facts.georeference, facts.size, KernelKind::spherical);
  const Graticule own = graticule_of(*facts.georeference, facts.size);
  constexpr double kPi = std::numbers::pi;
  const auto spans = [](double step, int count, double whole) {
    return std::abs(std::abs(step) * count - whole) < 1.5 * std::abs(step);
  };
  const bool global =
      spans(own.longitude_step, facts.size.width, 2 * kPi) && spans(own.latitude_step, facts.size.height, kPi);
  if (!settings.registration || !global) return own;
  // The user corrects the half pixel; the file still says which way it runs, and whether from 180 west or from 0.
  if (own.latitude_step > 0)
    globe = {globe.first_longitude, -globe.first_latitude, globe.longitude_step, -globe.latitude_step};
  if (own.longitude_step < 0)
    globe = {-globe.first_longitude, globe.first_latitude, -globe.longitude_step, globe.latitude_step};
  globe.first_longitude += kPi * std::round((own.first_longitude - globe.first_longitude) / kPi);
  return globe;
}

KernelSetup set_up_spherical(const Settings& settings, const SurfaceFacts& facts) {
  const double semi_major = facts.georeference ? facts.georeference->crs.semi_major : 0;
  const double radius = settings.planet_radius.value_or(semi_major > 0 ? semi_major : 1);
  const Graticule grid = choose_graticule(settings, facts);
  const double middle_latitude = grid.first_latitude + grid.latitude_step * (facts.size.height - 1) / 2;
  const GroundFacts ground{.kind = KernelKind::spherical,
                           .given = settings.planet_radius.has_value(),
                           .known = settings.planet_radius || semi_major > 0,
                           .whole = radius,
                           .metres = 1,
                           .pixel = {radius * std::abs(grid.longitude_step * std::cos(middle_latitude)),
                                     radius * std::abs(grid.latitude_step)}};
  KernelSetup setup;
  const double amplitude = resolve_amplitude(settings, facts, ground, setup);
  const ValueMap& values = facts.meaning.values;
  setup.kernel = spherical_kernel(facts.size, {radius + amplitude * values.offset, amplitude * values.scale,
                                               settings.space, grid, settings.stencil});
  setup.scale += fmt::format(", radius {:.8g}", radius);
  setup.fingerprint += fmt::format(" {} {}x{}", radius, facts.size.width, facts.size.height);
  if (settings.space == Space::object) setup.globe = grid;
  return setup;
}

KernelSetup set_up_sphere(const Settings& settings, Size size) {
  const auto [a, b, e] = settings.semi_axes.value_or(std::array<double, 3>{});
  const std::string radius = !settings.semi_axes ? fmt::format("{:g}", std::min(size.width, size.height) / 2.0)
                             : a == b && b == e  ? fmt::format("{:g}", a)
                                                 : fmt::format("{:g}, {:g}, {:g}", a, b, e);
  return {.kernel = sphere_kernel(size, {settings.semi_axes, settings.center}),
          .scale = "radius " + radius,
          .masked = true};
}

KernelSetup set_up_centroid(const Settings& settings, const SurfaceFacts& facts) {
  constexpr std::array kEdges{Edge::clamp, Edge::wrap, Edge::mirror, Edge::constant, Edge::constant};
  constexpr std::array kSolidNames{"dark", "light", "opaque"};
  const auto [edge_x, edge_y] = settings.mask_edge;
  CentroidSettings centroid = settings.centroid;
  centroid.threshold = lowered_for_rounding(centroid.threshold) / facts.meaning.values.scale;
  centroid.solid_below = facts.solid == Solid::dark;
  centroid.edge_x = kEdges[static_cast<size_t>(edge_x)];
  centroid.edge_y = kEdges[static_cast<size_t>(edge_y)];
  centroid.solid_outside = edge_x == MaskEdge::solid || edge_y == MaskEdge::solid;
  const std::string scale =
      fmt::format("radius {}, solid where {}", centroid.radius, kSolidNames[static_cast<size_t>(facts.solid)]);
  return {centroid_kernel(facts.size, centroid), scale, scale, true};
}

}  // namespace

KernelSetup set_up_kernel(KernelKind kind, const Settings& settings, const Surface& surface,
                          const std::optional<Georeference>& place) {
  const SurfaceFacts facts{.size = surface.size(),
                           .tile_width = surface.rasters().empty() ? 0 : surface.rasters()[0].size.width,
                           .meaning = surface.meaning(),
                           .georeference = place,
                           .has_tile_address = surface.has_tile_address(),
                           .solid = surface.verdict().solid};
  if (kind == KernelKind::planar) return set_up_planar(settings, facts);
  if (kind == KernelKind::spherical) return set_up_spherical(settings, facts);
  return kind == KernelKind::sphere ? set_up_sphere(settings, facts.size) : set_up_centroid(settings, facts);
}

Error elevation_in_texture(KernelKind kind) {
  return Error(
      fmt::format("it holds values beyond +-{}, so it is elevation rather than a texture; give '{}' for true slopes, "
                  "or 'amplitude'",
                  kTextureLimit, ground_option(kind)));
}

}  // namespace normbake
