// Grids that only seem to differ, or that close on themselves.
#include <fmt/core.h>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using SameGrid = Workspace;

TEST_F(SameGrid, AnEsriPrjNamesTheCrsOfTheGeoTiffBesideIt) {
  write_image("in.png", noise_image({40, 20}));
  for (const char* place : {"EPSG:4326 -a_ullr 6 1 6.4 0.8", "EPSG:2193 -a_ullr 1600000 5000200 1600400 5000000"}) {
    ok(
        fmt::format("gdal_translate -q -ot Float32 -scale 0 65535 0 5 -a_srs {} in.png all.tif\n"
                    "gdal_translate -q -srcwin 0 0 20 20 all.tif west.tif\n"
                    "gdal_translate -q -srcwin 20 0 20 20 -of EHdr all.tif east.bil; rm -f east.bil.aux.xml\n"
                    "normbake planar all.tif -o whole.png; normbake planar west.tif east.bil --mosaic -o joined.png",
                    place));
    EXPECT_TRUE(same_pixels("joined.png", "whole.png", 2e-5)) << place;
  }
}

TEST_F(SameGrid, AReducedWorldGoesRoundOnce) {
  write_image("in.png", noise_image({73, 36}));
  ok("gdal_translate -q -ot Float32 -scale 0 65535 0 900 -a_srs EPSG:4326 -a_ullr -182.5 90 182.5 -90 in.png "
     "world.tif\n"
     "normbake planar world.tif --resolution 10 -o o.png");
  EXPECT_EQ(read_image("o.png").size.width, 36);
}

}  // namespace
}  // namespace normbake::test
