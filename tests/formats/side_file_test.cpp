#include "pipeline/formats/image_file.h"
#include "pipeline/formats/side_files.h"
#include "pipeline/platform/folder.h"
#include "tests/support/terrain.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class SideFile : public Terrain {
 protected:
  static constexpr const char* kWorld = "2\n0\n0\n-5\n500001\n5000097.5\n";

  /// Rises 1.5 to the east and falls 1 to the north, on the grid of `kWorld`.
  static void write_picture(const std::string& name) {
    const auto height = [](int x, int y) { return (1 + 5 * utm_plane(x, y)) / 255; };
    write_image(name, image_of(Field::of(kSize, height), "uint8"));
  }
};

TEST_F(SideFile, WorldFilesBesideEveryFormatInAnyLetterCase) {
  const std::vector<std::array<std::string, 2>> pairs{
      {"a.bmp", "a.bpw"}, {"b.tga", "b.tgaw"}, {"c.pgm", "c.wld"}, {"DEM.TIF", "dem.tfw"}, {"e.png", "E.PGW"}};
  for (const auto& [picture, world] : pairs) {
    write_picture(picture);
    write_text(world, kWorld);
    EXPECT_LT(error_of(picture + " --values stored", 1.5, -1), 0.002) << picture;
  }
  write_image("f.exr", image_of(Field::of(kSize, utm_plane), "float"));
  write_text("f.erw", kWorld);
  EXPECT_LT(error_of("f.exr", 0.3, -0.2), 0.002);
  write_text("f.erw", "2\n0\n0\n");
  EXPECT_THAT(fails(1, "normbake planar f.exr -o bad.png"), HasSubstr("f.erw"));
}

TEST_F(SideFile, EveryDialectOfPrj) {
  write_picture("a.bmp");
  write_text("a.wld", "2\n0\n0\n-5\n1\n47.5\n");
  for (const char* dialect : {"wkt1", "wkt_esri", "wkt2", "proj4", "epsg"}) {
    ok(fmt::format(R"(printf '\357\273\277' >a.PRJ; gdalsrsinfo -o {} EPSG:3031 >>a.PRJ)", dialect));
    constexpr double kScaleAtPole = 0.97276901;
    EXPECT_LT(error_of("a.bmp --values stored", 1.5 * kScaleAtPole, -kScaleAtPole), 0.002) << dialect;
  }
}

TEST_F(SideFile, AuxXmlAndTab) {
  write_picture("a.bmp");
  write_text("A.BMP.AUX.XML",
             "<PAMDataset><GeoTransform>500000,2,0,5000100,0,-5</GeoTransform>"
             "<PAMRasterBand band='1'><Scale>0.2</Scale></PAMRasterBand></PAMDataset>");
  EXPECT_LT(error_of("a.bmp --values stored", 0.3, -0.2), 0.002);
  write_picture("b.tga");
  write_text("b.tab", R"(!table
Definition Table
  File "b.tga"
  Type "RASTER"
  (500000,5000100) (0,0) Label "1",
  (500060,5000100) (30,0) Label "2",
  (500000,5000000) (0,20) Label "3"
  CoordSys Earth Projection 8, 104, "m", 9, 0, 0.9996, 500000, 0
)");
  EXPECT_LT(error_of("b.tga --values stored", 1.5, -1), 0.002);
}

TEST_F(SideFile, AMaskBesideAnyPicture) {
  write_dem("a.tif", kSize, std::string(kUtm) + "-ot Byte -a_nodata 0",
            [](int x, int y) { return x == 9 && y == 9 ? 0 : 1 + 5 * utm_plane(x, y); });
  ok(R"(gdal_translate -q -a_nodata none -mask mask a.tif m.png
        gdal_translate -q -a_nodata none a.tif m.bmp
        gdal_translate -q -a_nodata none a.tif m.pgm
        cp m.png.msk m.bmp.msk
        cp m.png.msk M.PGM.MSK)");
  for (const char* name : {"m.png", "m.bmp", "m.pgm"}) {
    EXPECT_LT(inner_error_of(std::string(name) + " --values stored", 1.5, -1, 0), 0.002) << name;
    EXPECT_EQ(read_image("o.exr").at(9, 9, 3), 0) << name;
  }
}

TEST_F(SideFile, EnviAndEsriHeaders) {
  write_dem("a.tif", kSize, std::string(kUtm) + "-ot Int16", [](int x, int y) { return 5 * utm_plane(x, y) - 50; });
  ok("gdal_translate -q -of ENVI a.tif envi.raw");
  ok("gdal_translate -q -of EHdr a.tif esri.bil");
  EXPECT_LT(error_of("envi.raw", 1.5, -1), 0.002);
  EXPECT_LT(error_of("esri.bil", 1.5, -1), 0.002);
  ok("normbake planar envi.raw --raw-size 20x30 --raw-type i16le --amplitude 1 -o given.png");
  EXPECT_EQ(read_image("given.png").size, (Size{20, 30}));
  ok("truncate -s -2 envi.raw");
  EXPECT_THAT(fails(1, "normbake planar envi.raw -o bad.png"), HasSubstr("shorter"));
}

TEST_F(SideFile, APictureOfTheSameStemLoadsNoGdal) {
  write_picture("rock.png");
  write_picture("rock.jpg");
  const std::string count_loads =
      "LD_DEBUG=files normbake planar rock.png --amplitude 1 -o o.png 2>&1 | grep -c -e -gdal";
  EXPECT_EQ(shell(count_loads).out, "0\n");
  write_text("rock.pgw", kWorld);
  EXPECT_NE(shell(count_loads).out, "0\n");
}

TEST_F(SideFile, SiblingsComeFromOneListingUntilItIsForgotten) {
  ok("touch a.png A.PNG.aux.xml a.jpg ab.png b.png B.png B.pgw");
  FolderListing::forget_all();
  EXPECT_THAT(siblings_of("a.png"), ElementsAre("a.jpg", "a.png", "A.PNG.aux.xml"));
  EXPECT_THAT(siblings_of("b.png"), ElementsAre("b.png"));
  ok("touch b.wld");
  EXPECT_THAT(siblings_of("b.png"), ElementsAre("b.png"));
  FolderListing::forget_all();
  EXPECT_THAT(siblings_of("b.png"), ElementsAre("b.png", "b.wld"));
}

TEST_F(SideFile, AnImageListsWhatWasOpened) {
  write_picture("a.tif");
  write_text("a.tfw", kWorld);
  ok("gdaladdo -q -ro a.tif 2; touch a.txt");
  FolderListing::forget_all();
  std::vector<std::string> names;
  for (const std::string& file : open_image("a.tif").side_files) names.push_back(Path(file).filename());
  EXPECT_THAT(names, UnorderedElementsAre("a.tfw", "a.tif.ovr"));
}

}  // namespace
}  // namespace normbake::test
