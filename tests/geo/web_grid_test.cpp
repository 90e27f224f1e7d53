// The surface that web pyramids are made from.
#include "pipeline/kernels/kernel_table.h"
#include "pipeline/plan/scene.h"
#include "tests/support/globe.h"

namespace normbake::test {
namespace {

class WebSurface : public Globe {
 protected:
  const Surface& open(const MapGrid& grid, const WebGrid& web) {
    write_hills("a", grid);
    const SurfaceFiles files{.job = &job_, .files = {&input_, 1}, .web = web};
    return scene_.emplace(files, SurveyOptions{.memory = 1 << 30}).surface();
  }

  Job job_{.kernel = &kernel_types().front(), .settings = default_settings(kernel_types().front())};
  InputMatch input_{"a.asc"};
  std::optional<Scene> scene_;
};

const Projection kWgs84{"EPSG:4326", degrees().unit_vector_at};

TEST_F(WebSurface, IsWholeTilesOfTheFirstZoomThatIsAsFine) {
  // A tile of zoom 12 spans 0.088 degrees, and its pixel 0.00034.
  const Surface& surface = open({kWgs84, 0.1, 0.08, 0.0004, {250, 100}}, {.tile_size = 256});
  const WebPlace& place = surface.web_place();
  EXPECT_EQ(std::tuple(place.zoom, place.x, place.y), std::tuple(12, 2049, 2047));
  EXPECT_EQ(surface.size(), (Size{512, 256}));
  EXPECT_EQ(place.data, (Rect{35, 22, 292, 118}));
  EXPECT_TRUE(surface.has_file_in({300, 100, 10, 10}));
  EXPECT_FALSE(surface.has_file_in({340, 0, 100, 256}));
}

TEST_F(WebSurface, GoesOnAcrossTheDateLine) {
  const Surface& surface = open({kWgs84, 179.9, 0.08, 0.002, {100, 20}}, {.tile_size = 256, .zoom = 8});
  EXPECT_EQ(surface.web_place().x, 255);
  EXPECT_EQ(surface.size(), (Size{512, 256}));
}

TEST_F(WebSurface, OfTheWorldIsTheWholeSquare) {
  wavelength_ = 1e5;
  const Surface& surface = open({kWgs84, -0.5, 90.5, 1, {361, 181}}, {.tile_size = 256});
  EXPECT_EQ(surface.web_place().data, (Rect{0, 0, 512, 512}));
  EXPECT_EQ(surface.web_place().x, 0);
}

TEST_F(WebSurface, TakesBoundsInTheInputsUnit) {
  job_.settings.grid.bounds = {.west = 0.18, .south = 0.05, .east = 0.19, .north = 0.06};
  const Surface& surface = open({kWgs84, 0.1, 0.08, 0.0004, {250, 100}}, {.tile_size = 256});
  EXPECT_EQ(surface.web_place().x, 2050);
  EXPECT_EQ(surface.size(), (Size{256, 256}));
  EXPECT_GT(surface.whole().window.x, 0);
}

TEST_F(WebSurface, OfAnotherPlanetLiesOnThatPlanet) {
  const Surface& surface =
      open({{"+proj=longlat +R=3396190", degrees().unit_vector_at}, 0.1, 0.08, 0.0004, {250, 100}}, {});
  EXPECT_EQ(surface.web_place().x, 2049);
  EXPECT_EQ(surface.layout().georeference.value().crs.semi_major, 3396190);
}

}  // namespace
}  // namespace normbake::test
