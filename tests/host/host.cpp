// A program that uses GDAL, PROJ and OpenImageIO itself, and the library beside them. Each test needs its own process.
#include <OpenImageIO/imageio.h>
#include <fmt/core.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include "normbake/run.h"
#include "tests/support/listener.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class Host : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    // NOLINTBEGIN(concurrency-mt-unsafe): nothing else reads the environment yet
    ::setenv("PROJ_NETWORK_ENDPOINT", url_.c_str(), 1);
    ::setenv("PROJ_USER_WRITABLE_DIRECTORY", ".", 1);
    ::setenv("GDAL_HTTP_TIMEOUT", "2", 1);
    ::setenv("no_proxy", "127.0.0.1", 1);
    // NOLINTEND(concurrency-mt-unsafe)
    write_image("a.exr", noise_image({32, 32}, 1, 255, "float"));
    write_image("plain.tif", noise_image({32, 32}));
    ok("gdal_translate -q -a_srs EPSG:26714 -a_ullr 500000 4000960 500960 4000000 -ot Float32 plain.tif a.tif");
  }

  /// The error, if any.
  static std::string bake(const std::string& input, const std::string& output = "out.png") {
    const std::string job = fmt::format("jobs: {{kernel: planar, input: {}, outputs: {}}}", input, output);
    return run_job_text(job, ".").bakes.at(0).error;
  }

  static void write_vrt(const std::string& source) {
    write_text("a.vrt",
               fmt::format(R"(<VRTDataset rasterXSize="4" rasterYSize="4"><VRTRasterBand dataType="Float32" band="1">)"
                           R"(<SimpleSource><SourceFilename relativeToVRT="1">{}</SourceFilename></SimpleSource>)"
                           R"(</VRTRasterBand></VRTDataset>)",
                           source));
  }

  /// A file that makes GDAL's WMTS driver connect as it opens it.
  void write_service(const std::string& path) const {
    write_text(path, "<GDAL_WMTS><GetCapabilitiesUrl>" + url_ + "</GetCapabilitiesUrl></GDAL_WMTS>");
  }

  [[nodiscard]] bool has_connected() const { return listener_.has_been_called(); }

  Listener listener_;
  std::string url_ = listener_.url();
};

TEST_F(Host, KeepsItsSettings) {
  GDALAllRegister();
  GDALSetCacheMax64(77 << 20);
  OSRSetPROJEnableNetwork(1);
  const std::vector<std::pair<std::string, int>> attributes{
      {"threads", 3}, {"exr_threads", 2}, {"try_all_readers", 1}, {"limits:imagesize_MB", 999}};
  for (const auto& [name, value] : attributes) OIIO::attribute(name, value);
  ok("gdalbuildvrt -q a.vrt a.tif");

  EXPECT_EQ(bake("a.exr", "out.tga"), "");
  EXPECT_EQ(bake("a.vrt", "out.tif"), "");

  EXPECT_EQ(GDALGetCacheMax64(), 77 << 20);
  EXPECT_EQ(OSRGetPROJEnableNetwork(), 1);
  for (const auto& [name, value] : attributes) EXPECT_EQ(OIIO::get_int_attribute(name), value) << name;
  EXPECT_FALSE(has_connected());
}

TEST_F(Host, MayRegisterItsDriversLater) {
  EXPECT_EQ(bake("a.tif"), "");
  GDALAllRegister();
  std::vector<std::string> names;
  names.reserve(GDALGetDriverCount());
  for (int i = 0; i < GDALGetDriverCount(); ++i) names.emplace_back(GDALGetDriverShortName(GDALGetDriver(i)));
  // ENVI takes any file beside a header, so GDAL asks it late.
  EXPECT_LT(std::ranges::find(names, "HFA"), std::ranges::find(names, "ENVI"));
  ok("gdalbuildvrt -q a.vrt a.tif");
  EXPECT_EQ(bake("a.vrt", "again.png"), "");
  EXPECT_TRUE(same_pixels("out.png", "again.png"));
}

TEST_F(Host, ReprojectsOnlyWhileProjStaysOffTheNetwork) {
  ok("PROJ_NETWORK=OFF gdalwarp -q -of VRT -t_srs EPSG:32614 a.tif a.vrt");
  GDALAllRegister();
  OSRSetPROJEnableNetwork(1);
  EXPECT_THAT(bake("a.vrt"), HasSubstr("PROJ_NETWORK=OFF"));
  OSRSetPROJEnableNetwork(0);
  EXPECT_EQ(bake("a.vrt"), "");
  EXPECT_FALSE(has_connected());
}

TEST_F(Host, ItsDriversGetNoSourceOfAVrt) {
  GDALAllRegister();
  write_service("service.bil");
  write_text("service.hdr", "ENVI\nsamples = 4\nlines = 4\nbands = 1\ndata type = 1\ninterleave = bsq\n");
  write_vrt("service.bil");
  EXPECT_THAT(bake("a.vrt"), HasSubstr("driver WMTS"));
  EXPECT_FALSE(has_connected());

  // The host itself still may connect, and this file makes it.
  EXPECT_EQ(GDALOpen("service.bil", GA_ReadOnly), nullptr);
  EXPECT_TRUE(has_connected());
}

TEST_F(Host, ItsDriversGetNoMaskOrOverviewOfAVrt) {
  GDALAllRegister();
  write_service("service.xml");
  ok("cp a.tif b.tif");
  ok("cp service.xml a.tif.ovr");
  write_text(
      "b.tif.aux.xml",
      R"(<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">service.xml</MDI></Metadata></PAMDataset>)");
  for (const std::string source : {"a.tif", "b.tif"}) {
    write_vrt(source);
    EXPECT_THAT(bake("a.vrt"), HasSubstr("mask or overviews")) << source;
  }
  EXPECT_FALSE(has_connected());
}

TEST_F(Host, ItsDriversGetNothingThatAFileNames) {
  GDALAllRegister();
  write_service("service.xml");
  ok(R"(gdal_translate -q -of ISIS3 -co DATA_LOCATION=GEOTIFF a.tif isis.lbl
        gdal_translate -q a.tif b.nc
        cp service.xml isis.tif
        cp service.xml b.nc.ovr)");
  write_text(
      "a.tif.aux.xml",
      R"(<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">service.xml</MDI></Metadata></PAMDataset>)");
  EXPECT_THAT(bake("isis.lbl"), HasSubstr("its label names"));
  for (const char* input : {"a.tif", "b.nc"}) EXPECT_THAT(bake(input), HasSubstr("mask or overviews")) << input;
  EXPECT_FALSE(has_connected());
}

TEST_F(Host, MayUseTheDriversThatTheLibraryGuards) {
  ok("gdal_translate -q a.tif b.nc");
  EXPECT_EQ(bake("b.nc"), "");
  GDALDatasetH dataset = GDALOpen("b.nc", GA_ReadOnly);
  ASSERT_NE(dataset, nullptr);
  GDALClose(dataset);
}

}  // namespace
}  // namespace normbake::test
