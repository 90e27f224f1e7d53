#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "pipeline/text/text.h"
#include "tests/support/terrain.h"

namespace normbake::test {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

/// How much longer the ground is than on Web Mercator's sphere, at 60 degrees: the ellipsoid's radii over its axis.
constexpr double kEastAt60 = 6394209.174 / 6378137;
constexpr double kNorthAt60 = 6383453.857 / 6378137;

struct Body {
  const char* crs;
  double semi_major;
  double flattening;
};

TEST_F(Terrain, KnownGradesComeOutOnEveryRowOfAGeographicGrid) {
  for (const Body& body : {Body{"EPSG:4326", 6378137, 1 / 298.257223563}, Body{"ESRI:104903", 1737400, 0},
                           Body{"ESRI:104905", 3396190, 1 / 169.8944472236118}}) {
    const double e2 = body.flattening * (2 - body.flattening);
    for (const double top : {0.5, 60.5, 80.5}) {
      const std::string place = fmt::format("-a_srs {} -a_ullr 0 {} 0.005 {}", body.crs, top, top - 1);
      const auto latitude = [&](double y) { return (top - (y + 0.5) / 200) * kDegree; };
      const auto w = [&](double y) { return std::sqrt(1 - e2 * std::pow(std::sin(latitude(y)), 2)); };
      write_dem("east.tif", {5, 200}, place, [&](int x, int y) {
        return 0.25 * body.semi_major / w(y) * std::cos(latitude(y)) * (x - 2) * 0.001 * kDegree;
      });
      write_dem("north.tif", {5, 200}, place, [&](int, int y) {
        double metres = 0;
        for (int row = 0; row < y; ++row)
          metres -= body.semi_major * (1 - e2) / std::pow(w(row + 0.5), 3) * kDegree / 200;
        return 0.25 * metres;
      });
      EXPECT_LT(error_of("east.tif", 0.25, 0), 0.002) << body.crs << " at " << top;
      EXPECT_LT(error_of("north.tif", 0, 0.25), 0.002) << body.crs << " at " << top;
    }
  }
}

TEST_F(Terrain, WebMercatorAndOtherStretchedProjections) {
  const double y60 = 6378137 * std::log(std::tan(75 * kDegree));
  write_dem("web.tif", kSize, fmt::format("-a_srs EPSG:3857 -a_ullr 0 {} 60 {}", y60 + 50, y60 - 50), utm_plane);
  EXPECT_LT(error_of("web.tif", 0.6 / kEastAt60, -0.4 / kNorthAt60), 0.002);
  ok("export GDAL_PAM_ENABLED=NO; gdal_translate -q -co PROFILE=BASELINE -co TFW=YES web.tif side.tif; gdalsrsinfo -o "
     "wkt_esri EPSG:3857 | grep . >side.prj");
  EXPECT_LT(error_of("side.tif", 0.6 / kEastAt60, -0.4 / kNorthAt60), 0.002);
  // True at 71 degrees south, this projection's scale at the pole is 0.97276901.
  write_dem("polar.tif", kSize, "-a_srs EPSG:3031 -a_ullr -30 50 30 -50", utm_plane);
  EXPECT_LT(error_of("polar.tif", 0.3 * 0.97276901, -0.2 * 0.97276901), 0.002);
}

TEST_F(Terrain, UnitsOfGroundAndHeight) {
  write_dem("feet.tif", kSize, "-a_srs EPSG:2227 -a_ullr 6000000 2000100 6000060 2000000", utm_plane);
  EXPECT_LT(error_of("feet.tif", 0.3, -0.2), 0.002);
  ok("gdal_translate -q -srcwin 0 0 15 20 feet.tif a.tif; gdal_translate -q -srcwin 15 0 15 20 feet.tif b.tif; "
     "gdal_edit.py -units ftUS b.tif");
  EXPECT_LT(error_of("a.tif b.tif --mosaic", 0.3, -0.2), 0.002);
  ok("gdal_edit.py -units metre feet.tif");
  EXPECT_LT(error_of("feet.tif", 0.3 * 3937 / 1200, -0.2 * 3937 / 1200), 0.002);
  write_dem("vertical.tif", kSize, "-a_srs EPSG:26910+8228 -a_ullr 500000 5000100 500060 5000000", utm_plane);
  EXPECT_LT(error_of("vertical.tif", 0.3 * 0.3048, -0.2 * 0.3048), 0.002);
  write_dem("depth.tif", kSize, "-a_srs EPSG:26910+5715 -a_ullr 500000 5000100 500060 5000000", utm_plane);
  EXPECT_LT(error_of("depth.tif", -0.3, 0.2), 0.002);
  write_dem("worded.tif", kSize, kUtm, utm_plane);
  ok("gdal_edit.py -units 'Feet (NAVD88)' worded.tif; gdalbuildvrt -q worded.vrt worded.tif");
  for (const char* name : {"worded.tif", "worded.vrt"})
    EXPECT_LT(error_of(name, 0.3 * 0.3048, -0.2 * 0.3048), 0.002) << name;
  write_dem("scaled.tif", kSize, std::string(kUtm) + "-ot UInt16 -a_scale 0.1 -a_offset -50",
            [](int x, int y) { return 10 * utm_plane(x, y); });
  EXPECT_LT(error_of("scaled.tif", 0.3, -0.2), 0.002);
}

TEST_F(Terrain, UnitsAreNotGuessedWhenProjHasNoDatabase) {
  write_dem("feet.tif", kSize, "-a_srs EPSG:2227 -a_ullr 6000000 2000100 6000060 2000000", utm_plane);
  EXPECT_THAT(fails(1, "PROJ_DATA=$PWD PROJ_LIB=$PWD normbake planar feet.tif -o o.png"), HasSubstr("proj.db"));
}

TEST_F(Terrain, SouthUpTurnsNorthUpExceptInAGeoTiff) {
  const auto hill = [](int x, int y) { return std::sin(x / 3.0) * y; };
  write_dem("north.tif", kSize, kUtm, hill);
  write_dem("south.tif", kSize, "-a_srs EPSG:32632 -a_ullr 500000 5000000 500060 5000100",
            [&](int x, int y) { return hill(x, 19 - y); });
  ok("normbake planar north.tif south.tif -o 'out/{stem}.png' -o 'out/{stem}.tif'; cmp out/north.png out/south.png; "
     "oiiotool out/south.tif --flip -o flipped.tif");
  EXPECT_TRUE(same_pixels("flipped.tif", "out/north.tif"));
  EXPECT_EQ(ok("gdalinfo -json out/south.tif | jq -c .geoTransform"), "[500000,2,0,5000000,0,5]\n");
}

TEST_F(Terrain, ARotatedGridStillGivesEastAndNorth) {
  write_dem("a.tif", kSize, kUtm, [](int x, int y) { return 0.3 * (4 * x + 3 * y) - 0.2 * (3 * x - 4 * y); });
  ok("gdal_edit.py -a_ulurll 500000 5000000 500120 5000090 500060 4999920 a.tif");
  EXPECT_LT(error_of("a.tif", 0.3, -0.2, "o.tif"), 0.002);
}

TEST_F(Terrain, AGeoTiffOutputLiesExactlyOnItsInput) {
  for (const char* place : {kUtm, "-a_srs EPSG:4326 -a_ullr 7.1 47.3 7.2 47.2 -mo AREA_OR_POINT=Point",
                            "-a_srs '+proj=laea +lat_0=12 +lon_0=34 +R=3396190' -a_ullr 0 100 60 0"}) {
    write_dem("a.tif", kSize, place, utm_plane);
    ok("normbake planar a.tif -o o.tif --mips; where() { gdalinfo -json $1 | jq -c .geoTransform; gdalsrsinfo -o proj4 "
       "$1; }\n"
       "diff <(where a.tif) <(where o.tif); gdalinfo o.tif | grep 'Overviews: 15x10'");
  }
}

TEST_F(Terrain, EveryContainerGivesTheSameSlopes) {
  write_dem("a.tif", kSize, std::string(kUtm) + "-ot UInt16", [](int x, int y) { return 5 * utm_plane(x, y); });
  ok("gdal_translate -q -of COG -co COMPRESS=LERC a.tif cog.tif; gdalbuildvrt -q a.vrt a.tif; gdalbuildvrt -q "
     "nested.vrt a.vrt\n"
     "gdal_translate -q -of AAIGrid a.tif a.asc; gdal_translate -q -of PNG a.tif aux.png; gdalwarp -q -of VRT a.tif "
     "warped.vrt -te 500000 5000000 500060 5000100 -tr 2 5\n"
     "export GDAL_PAM_ENABLED=NO; gdal_translate -q -of PNG -co WORLDFILE=YES a.tif world.png\n"
     "gdal_translate -q -co PROFILE=BASELINE -co TFW=YES a.tif plain.tif");
  for (const char* name :
       {"cog.tif", "a.vrt", "nested.vrt", "warped.vrt", "a.asc", "aux.png", "world.png", "plain.tif"}) {
    EXPECT_LT(error_of(name, 1.5, -1), 0.002) << name;
  }
}

TEST_F(Terrain, SrtmPlainGzippedOrZipped) {
  samples::write_raw("N60E010.hgt", image_of(Field::of({1201, 1201}, [](int x, int) { return x - 600; }), "int16"), 1,
                     true);
  ok("gzip -k N60E010.hgt; zip -q N60E010.hgt.zip N60E010.hgt\n"
     "for name in N60E010.hgt*; do normbake planar $name -o out/$name.png; cmp out/$name.png out/N60E010.hgt.png; "
     "done");
  EXPECT_EQ(files_in(".").size(), 6);
  EXPECT_LT(degrees_between(normal_at(read_image("out/N60E010.hgt.png"), 600, 1200), {-1 / 46.5, 0, 1}), 0.003);
}

TEST_F(Terrain, SrtmArchivesUnderTheirUsualNamesAndWithDamage) {
  samples::write_raw("N60E010.hgt", image_of(Field::of({1201, 1201}, [](int x, int y) { return x * y % 97; }), "int16"),
                     1, true);
  ok(R"(normbake planar N60E010.hgt -o want.png --depth 8
        mkdir in folder
        cp N60E010.hgt folder/n60e010.HGT
        echo counts >folder/n60e010.num
        zip -qr in/NASADEM_HGT_n60e010.zip folder
        zip -q0 in/N60E010.SRTMGL3.hgt.zip N60E010.hgt
        zip -q -fz in/zip64.zip N60E010.hgt
        gzip <N60E010.hgt >in/n60e010.SRTMGL3.hgt.gz
        (head -c 1000 N60E010.hgt | gzip; tail -c +1001 N60E010.hgt | gzip) >in/N60E010.two.hgt.gz)");
  for (const std::string& name : files_in("in")) {
    ok("normbake planar in/" + name + " -o got.png --depth 8; cmp got.png want.png; rm got.png");
    std::string bytes = read_text("in/" + name);
    bytes[bytes.size() / 2] ^= 4;
    write_text("bad/" + name, bytes);
    EXPECT_THAT(fails(1, "normbake planar bad/" + name + " -o got.png"), AllOf(HasSubstr(name), HasSubstr("damaged")));
  }
}

TEST_F(Terrain, AsciiGridsAsPeopleWriteThem) {
  const std::string head = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 0\ncellsize 10\n";
  const std::string body = "1.5 2.5 3.5\n3.5 4.5 5.5\n";
  const std::vector<std::string> texts{"\xef\xbb\xbf" + head + body,
                                       "\n \n" + head + "\n" + body,
                                       replace_all(head, "ncols", "NCols") + body,
                                       head + replace_all(body, ".", ","),
                                       replace_all(head + body, "\n", "\r"),
                                       head + "NODATA_value -9999\n" + body + "\x1a"};
  for (const std::string& text : texts) {
    write_text("grid.txt", text);
    EXPECT_LT(error_of("grid.txt", 0.1, -0.2), 0.002) << text;
  }
  write_text("long.asc", head + body + "7\n");
  EXPECT_THAT(fails(1, "normbake planar long.asc -o bad.png"), HasSubstr("more values"));
  write_text("short.asc", head + "1 2 3 4\n");
  EXPECT_THAT(fails(1, "normbake planar short.asc -o bad.png"), HasSubstr("ends at row 1"));
}

TEST_F(Terrain, AxesThatRunWestOrSouth) {
  write_dem("utm.tif", kSize, kUtm, utm_plane);
  for (const char* crs : {"EPSG:2053", "EPSG:22275"}) {
    ok(fmt::format("gdal_translate -q -a_srs {} -a_ullr 60 2876600 0 2876700 utm.tif a.tif", crs));
    EXPECT_LT(error_of("a.tif", 0.3, -0.2), 0.002) << crs;
    EXPECT_LT(error_of("a.tif --pixel-size 1", 0.6, -1), 0.002) << crs;
  }
  // Columns run south and rows east.
  ok("gdal_translate -q -a_srs EPSG:5513 -a_ullr 1100000 700100 1100060 700000 utm.tif krovak.tif");
  EXPECT_LT(error_of("krovak.tif", 0.2, -0.3), 0.002);
  ok("gdal_translate -q -a_srs EPSG:3413 -a_ullr 0 -2187900 60 -2188000 utm.tif polar.tif");
  EXPECT_LT(error_of("polar.tif", 0.3, -0.2), 0.002);
}

TEST_F(Terrain, AGridStoredWestwardsTurnsNorthUpExceptInAGeoTiff) {
  const auto hill = [](int x, int y) { return std::sin(x / 3.0) * y; };
  write_dem("utm.tif", kSize, kUtm, hill);
  write_dem("turned.tif", kSize, "-a_srs EPSG:2053 -a_ullr 0 2876700 60 2876600",
            [&](int x, int y) { return hill(29 - x, 19 - y); });
  ok("normbake planar utm.tif turned.tif -o 'out/{stem}.png' -o 'out/{stem}.tif'");
  EXPECT_TRUE(same_pixels("out/turned.png", "out/utm.png"));
  EXPECT_EQ(ok("gdalinfo -json out/turned.tif | jq -c .geoTransform"), "[0,2,0,2876700,0,-5]\n");
}

TEST_F(Terrain, ACrsThatGeoTiffKeysCannotHoldIsKept) {
  for (const char* crs :
       {"EPSG:8857", "+proj=ob_tran +o_proj=longlat +o_lat_p=39.25 +o_lon_p=0 +lon_0=18 +R=6371229"}) {
    write_dem("a.tif", kSize, fmt::format("-a_srs '{}' -a_ullr 0 2 3 0", crs), utm_plane);
    ok("normbake planar a.tif -o out/o.tif --amplitude 1");
    EXPECT_EQ(ok("gdalsrsinfo -o proj4 out/o.tif"), ok("gdalsrsinfo -o proj4 a.tif"));
    EXPECT_EQ(files_in("out").size(), 1);
  }
}

TEST_F(Terrain, BlocksThatASparseGeoTiffLacksAreNodata) {
  for (const char* blocks : {"-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16", "-co BLOCKYSIZE=4"}) {
    write_dem("a.tif", kSize, fmt::format("{} -ot Float32 -co SPARSE_OK=YES {}", kUtm, blocks),
              [](int x, int y) { return y < 16 ? 5 + utm_plane(x, y) : 0; });
    EXPECT_LT(inner_error_of("a.tif", 0.3, -0.2, 0), 0.002) << blocks;
    EXPECT_EQ(read_image("o.exr").at(3, 15, 3), 1);
    EXPECT_EQ(read_image("o.exr").at(3, 16, 3), 0);
  }
}

TEST_F(Terrain, CellsThatMayBeDegreesNeedASize) {
  write_text("a.asc", "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 46\ncellsize 0.0833\n1 2\n3 4\n");
  EXPECT_THAT(fails(1, "normbake planar a.asc -o o.png"), AllOf(HasSubstr("degrees"), HasSubstr("'pixel_size'")));
  EXPECT_LT(error_of("a.asc --pixel-size 10", 0.1, -0.2), 0.002);
}

TEST_F(Terrain, VoidsMakeNoCliffsAndShowInTheMask) {
  const auto is_void = [](int x, int y) { return x > 10 && x < 15 && y > 5 && y < 9; };
  const std::vector<std::array<std::string, 3>> marks{
      {"-9999", "-a_nodata -9999", ""},
      {"-32768", "-ot Int16", "--alpha mask"},
      {"-3.4028234663852886e38", "-ot Float32", "--alpha mask"},
      {"777", "-ot UInt16", "--nodata 777"},
      {"0", "-ot Byte -mask 1 --config GDAL_TIFF_INTERNAL_MASK YES", ""}};
  for (const auto& [mark, options, flags] : marks) {
    const double value = std::stod(mark);
    write_dem("a.tif", kSize, kUtm + options,
              [&](int x, int y) { return is_void(x, y) ? value : 1 + 5 * utm_plane(x, y); });
    ok("normbake planar a.tif -o o.png --blur 1 " + flags);
    const Image map = read_image("o.png");
    ASSERT_EQ(map.channels, 4) << options;
    for (int i = 0; i < kSize.pixels(); ++i) {
      const auto [y, x] = std::div(i, kSize.width);
      ASSERT_EQ(map.at(x, y, 3), is_void(x, y) ? 0 : 1) << options;
      ASSERT_LT(degrees_between(normal_at(map, x, y), is_void(x, y) ? Vector{0, 0, 1} : Vector{-1.5, 1, 1}), 0.003)
          << options;
    }
  }
}

TEST_F(Terrain, TerrainRgbAndTerrariumTilesGetTheirSizeFromTheirAddress) {
  const auto write_tile = [](const std::string& path, int codes_a_pixel) {
    Image tile{{64, 64}, 3, {}, "uint8"};
    for (int i = 0; i < 64 * 64; ++i) {
      const int code = 8'400'000 + codes_a_pixel * (i % 64);
      for (const int shift : {16, 8, 0}) tile.samples.push_back(static_cast<float>(code >> shift & 255) / 255);
    }
    write_image(path, tile);
  };
  write_tile("rgb/16/100/19031.png", 20);  // at 60 degrees north
  write_tile("terrarium/16/100/46504.png", 512);
  const double metres = 2 * std::numbers::pi * 6378137 / 65536 / 64 * 0.5 * kEastAt60;
  EXPECT_LT(error_of("'rgb/{z}/{x}/{y}.png' --values terrain-rgb", 2 / metres, 0), 0.005);
  EXPECT_LT(error_of("'terrarium/{z}/{x}/{y}.png' --values terrarium --flip-tile-y", 2 / metres, 0), 0.005);
  EXPECT_THAT(fails(1, "normbake planar 'rgb/{z}/{x}/{y}.png' -o bad.png"), HasSubstr("terrain-rgb"));
}

TEST_F(Terrain, SphericalTakesRadiusExtentAndRegistrationFromTheFile) {
  const auto relief = [](int x, int y) { return 9000 * std::sin(y * 5 * kDegree) * std::cos(x * 5 * kDegree); };
  write_dem("grid.tif", {73, 37}, "-ot Float32 -a_srs ESRI:104903 -a_ullr -182.5 92.5 182.5 -92.5", relief);
  write_image("bare.tif", image_of(Field::of({73, 37}, relief), "float"));
  EXPECT_THAT(ok("normbake spherical grid.tif -o a.png"), HasSubstr("amplitude 1, radius 1737400"));
  ok("normbake spherical bare.tif -o b.png --radius 1737400 --registration grid; gdal_translate -q -srcwin 40 10 20 15 "
     "grid.tif part.tif\n"
     "normbake spherical part.tif -o part.png --registration pixel");
  EXPECT_TRUE(same_pixels("a.png", "b.png", 1.01 / 65535));
  EXPECT_TRUE(
      same_pixels(read_image("part.png").cut({3, 3, 14, 9}), read_image("a.png").cut({43, 13, 14, 9}), 1.01 / 65535));
  write_dem("utm.tif", kSize, "-a_srs EPSG:32632 -a_ullr 0 6000000 900000 5000000", utm_plane);
  EXPECT_THAT(fails(1, "normbake spherical utm.tif -o o.png"), HasSubstr("planar"));
}

TEST_F(PublicData, ProjectedSlopesAgreeWithGdaldem) {
  ok("dem=data/dem/N00E010_utm32.tif; normbake planar $dem -o o.exr --depth float; gdaldem slope -q $dem slope.tif; "
     "gdaldem aspect -q -zero_for_flat $dem aspect.tif");
  const Image map = read_image("o.exr");
  const Image slopes = read_image("slope.tif");
  const Image aspects = read_image("aspect.tif");
  double worst = 0;
  for (int i = 0; i < map.size.pixels(); ++i) {
    const double slope = slopes.samples[i] * kDegree;
    const double aspect = aspects.samples[i] * kDegree;
    const Vector expected{std::sin(slope) * std::sin(aspect), std::sin(slope) * std::cos(aspect), std::cos(slope)};
    if (slope >= 0)
      worst = std::max(worst, degrees_between(normal_at(map, i % map.size.width, i / map.size.width), expected));
  }
  EXPECT_LT(worst, 0.02);
}

TEST_F(PublicData, EveryElevationSampleBakes) {
  ok("for file in data/dem/* data/tiles/{srtm,eudem}/* data/planet/*.{tif,jpg}; do\n"
     "  normbake info $file | grep '^scale:'; normbake planar $file -o o.png --depth 8\n"
     "done\n"
     "normbake spherical data/planet/*.img -o mars.png --raw-size 1440x720 --raw-type i16be --radius 3396000\n"
     "normbake spherical data/planet/etopo1_1deg.tif -o earth.png; normbake centroid 'data/mask/*' -o "
     "'masks/{stem}.png'\n"
     "for set in srtm eudem; do normbake planar \"data/tiles/$set/*\" --mosaic -o $set.tif; done\n"
     "normbake planar data/dem/n00_e006_3arc_v2.dt1 -o a.png; normbake planar data/dem/n00_e006_zstd_cog.tif -o b.png; "
     "cmp a.png b.png\n"
     "normbake planar 'data/tiles/terrain-rgb/{z}-{x}-{y}.terrain.png' --values terrain-rgb -o 'rgb{x}_{y}.png'\n"
     "normbake planar 'data/tiles/terrarium/{z}-{x}-{y}.terrarium.png' --values terrarium -o terrarium.png");
  EXPECT_EQ(read_image("srtm.tif").size, (Size{2401, 1201}));
  EXPECT_EQ(read_image("eudem.tif").size, (Size{82, 42}));
}

}  // namespace
}  // namespace normbake::test
