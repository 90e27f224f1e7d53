#include "pipeline/formats/image_file.h"
#include "pipeline/formats/side_files.h"
#include "pipeline/platform/folder.h"
#include "tests/support/terrain.h"

namespace normbake::test {
namespace {

class Vrt : public Terrain {
 protected:
  /// Writes the two halves of `whole.tif` as `left.tif` and `right.tif`.
  static void cut_in_halves() {
    ok("gdal_translate -q -srcwin 0 0 15 20 whole.tif left.tif");
    ok("gdal_translate -q -srcwin 15 0 15 20 whole.tif right.tif");
  }
};

TEST_F(Vrt, UnitsReachThroughOverviewsNestingAndWarping) {
  write_dem("a.tif", kSize, kUtm, utm_plane);
  ok(R"(gdal_edit.py -units ft a.tif
        gdalbuildvrt -q a.vrt a.tif
        gdaladdo -q -ro a.vrt 2
        gdalbuildvrt -q nested.vrt a.vrt
        gdalwarp -q -of VRT -te 500000 5000000 500060 5000100 -tr 2 5 nested.vrt warped.vrt)");
  for (const char* name : {"a.vrt", "nested.vrt", "warped.vrt"})
    EXPECT_LT(error_of(name, 0.3 * 0.3048, -0.2 * 0.3048), 0.002) << name;
}

TEST_F(Vrt, SourcesOfMixedUnitsAndScales) {
  write_dem("whole.tif", kSize, kUtm, utm_plane);
  cut_in_halves();
  ok(R"(gdalbuildvrt -q a.vrt left.tif right.tif
        gdalbuildvrt -q nested.vrt a.vrt
        mv right.tif metres.tif
        gdal_translate -q -scale 0 0.3048 0 1 metres.tif right.tif
        gdal_edit.py -units ft right.tif)");
  EXPECT_LT(error_of("a.vrt", 0.3, -0.2), 0.002);
  EXPECT_LT(error_of("nested.vrt", 0.3, -0.2), 0.002);
  ok("gdal_translate -q -scale 0 1 500 510 -a_scale 0.1 -a_offset -50 metres.tif right.tif");
  EXPECT_LT(error_of("a.vrt", 0.3, -0.2), 0.002);
  ok("gdal_edit.py -units ells right.tif");
  EXPECT_THAT(fails(1, "normbake planar a.vrt -o bad.png"), HasSubstr("ells"));
}

TEST_F(Vrt, NearestNeighbourLeavesNoStepsOrSeams) {
  write_dem("whole.tif", kSize, std::string(kUtm) + "-ot Int16", [](int x, int y) { return 5 * utm_plane(x, y); });
  cut_in_halves();
  ok(R"(gdalbuildvrt -q -tr 0.8 2 fine.vrt left.tif right.tif
        gdalbuildvrt -q nested.vrt fine.vrt
        gdalwarp -q -of VRT -tr 0.8 2 whole.tif warped.vrt
        gdalbuildvrt -q -tr 2.5 6.25 coarser.vrt left.tif right.tif)");
  for (const char* name : {"fine.vrt", "nested.vrt", "warped.vrt", "coarser.vrt"})
    EXPECT_LT(inner_error_of(name, 1.5, -1, 6), 0.002) << name;
}

TEST_F(Vrt, ReducingTakesTheMean) {
  // The ripple cancels in any three columns, but not in every third.
  write_dem("a.tif", kSize, kUtm, [](int x, int y) {
    const int strength = x / 3;
    return utm_plane(x, y) + (x % 3 == 1 ? 2 : -1) * strength;
  });
  ok("gdalbuildvrt -q -tr 6 10 gathered.vrt a.tif");
  ok("gdalwarp -q -of VRT -tr 6 10 a.tif warped.vrt");
  for (const char* name : {"gathered.vrt", "warped.vrt"}) EXPECT_LT(error_of(name, 0.3, -0.2), 0.002) << name;
}

TEST_F(Vrt, NodataIsNotBlendedIn) {
  write_dem("a.tif", kSize, kUtm, [](int x, int y) { return x > 10 && x < 15 && y > 5 && y < 9 ? -500 : 100; });
  ok("gdalbuildvrt -q -srcnodata -500 -tr 0.8 2 a.vrt a.tif");
  EXPECT_LT(inner_error_of("a.vrt", 0, 0, 0), 0.002);
  EXPECT_EQ(read_image("o.exr").at(32, 18, 3), 0);
}

TEST_F(Vrt, PackedColoursAreNeverBlended) {
  write_dem("grey.tif", kSize, std::string(kUtm) + "-ot Byte", utm_plane);
  ok("gdal_translate -q -b 1 -b 1 -b 1 -colorinterp red,green,blue grey.tif rgb.tif");
  ok("gdalbuildvrt -q -tr 1 1 a.vrt rgb.tif");
  EXPECT_THAT(fails(1, "normbake planar a.vrt --values terrain-rgb -o o.png"), HasSubstr("own resolution"));
}

TEST_F(Vrt, OfTheOpenOptionsOnlyTheOverviewLevelIsAllowed) {
  write_dem("a.tif", kSize, kUtm, utm_plane);
  ok("gdaladdo -q -r average a.tif 2");
  ok("gdalwarp -q -of VRT -r bilinear -tr 4 10 a.tif a.vrt");
  ASSERT_THAT(read_text("a.vrt"), HasSubstr("OVERVIEW_LEVEL"));
  EXPECT_LT(error_of("a.vrt", 0.3, -0.2), 0.002);
  ok("sed s/OVERVIEW_LEVEL/ROOT_PATH/ a.vrt >other.vrt");
  EXPECT_THAT(fails(1, "normbake planar other.vrt -o bad.png"), HasSubstr("OpenOptions"));
}

TEST_F(Vrt, ADamagedTextSourceIsAnError) {
  write_text("a.asc", "ncols 2\nnrows 2\nxllcorner 500\nyllcorner 0\ncellsize 10\n1 2\n3 4\n5 6\n");
  ok("gdalbuildvrt -q a.vrt a.asc");
  EXPECT_THAT(fails(1, "normbake planar a.vrt -o o.png"), HasSubstr("more values"));
}

TEST_F(Vrt, PartsSayWhatEachSourceFeeds) {
  write_dem("whole.tif", kSize, kUtm, utm_plane);
  cut_in_halves();
  ok("gdalbuildvrt -q a.vrt left.tif right.tif");
  ok("gdalbuildvrt -q -tr 1 5 fine.vrt left.tif right.tif");
  FolderListing::forget_all();
  const ImageFile image = open_image("a.vrt");
  ASSERT_EQ(image.parts.size(), 2);
  EXPECT_EQ(image.parts[1].image->path, "right.tif");
  EXPECT_EQ(image.parts[1].area, (Rect{15, 0, 15, 20}));
  EXPECT_EQ(open_image("fine.vrt").parts.at(1).area, (Rect{22, 0, 38, 20}));
}

TEST_F(Vrt, BlocksSpanTheStripsOfAWideSource) {
  ok(R"(gdal_create -q -outsize 9000 600 -a_srs EPSG:32632 -a_ullr 0 600 9000 0 -co COMPRESS=LZW a.tif
        gdal_translate -q a.tif a.png
        gdal_translate -q -srcwin 1 1 8000 500 a.tif tiff.vrt
        gdal_translate -q -srcwin 1 1 8000 500 a.png png.vrt)");
  FolderListing::forget_all();
  EXPECT_EQ(open_image("tiff.vrt").block.width, 8000);
  EXPECT_EQ(open_image("png.vrt").block.width, 8000);
  EXPECT_TRUE(open_image("png.vrt").layout.forward_only);
}

TEST_F(Vrt, DamageInADeflatedSourceIsAnError) {
  write_image("in.png", noise_image({256, 256}, 1, 50));
  ok("gdal_translate -q -a_ullr 0 2560 2560 0 -co COMPRESS=DEFLATE -co TILED=YES in.png a.tif\n"
     "gdal_translate -q -of VRT -srcwin 3 5 200 200 a.tif cropped.vrt\n"
     "gdalbuildvrt -q -r bilinear -tr 20 20 coarse.vrt a.tif\n"
     "normbake planar '*.vrt' -o '{stem}.png' --amplitude 0.001");
  std::string bytes = read_text("a.tif");
  bytes[bytes.size() / 2] ^= 4;
  write_text("a.tif", bytes);
  for (const std::string name : {"cropped.vrt", "coarse.vrt"})
    EXPECT_THAT(fails(1, "normbake planar -o o.png --amplitude 0.001 " + name),
                HasSubstr("a.tif: the TIFF is damaged"));
}

}  // namespace
}  // namespace normbake::test
