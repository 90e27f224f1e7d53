#include "pipeline/run/kernel_setup.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "normbake/planar.h"
#include "normbake/sphere.h"
#include "pipeline/read/ground.h"

namespace normbake {
namespace {

constexpr double kTextureLimit = 16;
constexpr double kMostExaggeration = 20;

const char* ground_option(KernelKind kind) { return kind == KernelKind::planar ? "pixel_size" : "radius"; }

/// What is known about the ground that the heights are measured against.
struct GroundFacts {
  KernelKind kind;
  bool given;     ///< by the user
  bool known;     ///< by the user or the file
  double whole;   ///< the length that is 100%
  double metres;  ///< in its unit
};

Amplitude default_amplitude(const Settings& settings, const SurfaceFacts& facts, const GroundFacts& ground) {
  const SampleRecipe& recipe = facts.meaning.recipe;
  const bool unexplained = is_unsigned(recipe.type) && !settings.read.values;
  if (unexplained && facts.georeference && recipe.mix == ChannelMix::luma && recipe.type == SampleType::u8) {
    throw Error(
        "a map in 8-bit colour is rarely plain heights; give 'values: terrain-rgb' or 'values: terrarium', or "
        "'amplitude'");
  }
  if (unexplained && !facts.meaning.elevation && (ground.given || facts.has_tile_address)) {
    throw Error(
        fmt::format("its unsigned samples may be heights or 0..1; give 'values: stored' if they are heights, "
                    "or 'amplitude' as the height that the value {:.0f} stands for",
                    1 / facts.meaning.values.scale));
  }
  if (!facts.meaning.elevation) return {1, true};
  if (!ground.known) {
    throw Error(fmt::format(
        "this is elevation data of unknown ground size{}; give '{}', in the heights' unit, for true slopes, or "
        "'amplitude' as the height of value 1",
        facts.georeference ? " (it has no CRS, and its cells may be degrees)" : "", ground_option(ground.kind)));
  }
  return {1, false};
}

/// Returns the height of value 1, in the ground's unit.
double resolve_amplitude(const Settings& settings, const SurfaceFacts& facts, const GroundFacts& ground,
                         KernelSetup& setup) {
  const Interpretation& meaning = facts.meaning;
  const Amplitude amplitude = settings.amplitude ? *settings.amplitude : default_amplitude(settings, facts, ground);
  if (!settings.amplitude && !meaning.elevation && is_float(meaning.recipe.type))
    setup.value_limit = kTextureLimit / std::abs(meaning.values.scale);

  if (meaning.is_baked) setup.warning = "it is a normal map that normbake wrote, and was read as heights";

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
  return height;
}

KernelSetup set_up_planar(const Settings& settings, const SurfaceFacts& facts) {
  const auto& place = facts.georeference;
  PlanarSettings planar{.stencil = settings.stencil, .edge_x = settings.edge[0], .edge_y = settings.edge[1]};
  const bool from_file = place && !settings.pixel_size && !looks_like_degrees(*place, facts.size);
  const auto [width, height] = settings.pixel_size.value_or(std::array{1.0, 1.0});
  if (from_file) {
    planar.ground = true_ground(*place, facts.size);
  } else if (place) {
    // The size is the user's, but the directions are still the file's.
    Georeference resized{place->transform, {}};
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
  const GroundFacts ground{KernelKind::planar, settings.pixel_size.has_value(), settings.pixel_size || from_file,
                           pixel_width * facts.tile_width, place ? place->crs.ground_unit() : 1};
  KernelSetup setup;
  planar.amplitude = resolve_amplitude(settings, facts, ground, setup) * facts.meaning.values.scale;
  setup.scale += fmt::format(", pixel size {:.5g} x {:.5g}", pixel_width, pixel_height);
  if (from_file && place->crs.kind != Crs::Kind::unknown) {
    setup.scale += ground.metres == 1 ? " m" : fmt::format(" units of {:g} m", ground.metres);
    if (place->crs.kind == Crs::Kind::geographic || place->crs.kind == Crs::Kind::web_mercator ||
        planar.ground.column_step > 0)
      setup.scale += " in the middle";
  }
  if (planar.ground.column_step > 0)
    setup.fingerprint += fmt::format(" {} {} {}", step, place->transform[0], place->transform[3]);
  setup.kernel = planar_kernel(facts.size, planar);
  return setup;
}

Graticule choose_graticule(const Settings& settings, const SurfaceFacts& facts) {
  Graticule globe = Graticule::of_globe(facts.size, settings.registration.value_or(Registration::pixel));
  if (!facts.georeference) return globe;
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
  const GroundFacts ground{KernelKind::spherical, settings.planet_radius.has_value(),
                           settings.planet_radius || semi_major > 0, radius, 1};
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
  // A sample equal to the threshold must count as such, though neither is exact in binary.
  constexpr double kRounding = 1e-7;
  const auto [edge_x, edge_y] = settings.mask_edge;
  CentroidSettings centroid = settings.centroid;
  centroid.threshold *= (1 - kRounding) / facts.meaning.values.scale;
  centroid.solid_below = facts.solid == Solid::dark;
  centroid.edge_x = kEdges[static_cast<size_t>(edge_x)];
  centroid.edge_y = kEdges[static_cast<size_t>(edge_y)];
  centroid.solid_outside = edge_x == MaskEdge::solid || edge_y == MaskEdge::solid;
  const std::string scale =
      fmt::format("radius {}, solid where {}", centroid.radius, kSolidNames[static_cast<size_t>(facts.solid)]);
  return {centroid_kernel(facts.size, centroid), scale, scale, true};
}

}  // namespace

KernelSetup set_up_kernel(KernelKind kind, const Settings& settings, const SurfaceFacts& facts) {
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
