// Whatever goes wrong, an output is the old file or the complete new one, and nothing else is left.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include "normbake/run.h"
#include "pipeline/platform/file.h"
#include "pipeline/text/text.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::array kExtensions{"png", "exr", "tif", "dds", "ktx2", "tga", "jpg", "webp", "bmp", "csv", "json"};

class Fault : public Workspace {
 protected:
  static std::string bake_to(const std::string& path) {
    return fmt::format("normbake centroid in.png --quiet -o {} {}", path,
                       path.ends_with("tif") || path.ends_with("exr") ? "--mips" : "");
  }

  /// Starts a bake that would take minutes, and waits until it is writing. Sets `pid`.
  static constexpr const char* kStartLongBake =
      "set -m; mkdir out; echo old >out/o.png; normbake sphere --size 100000 -o out/o.png --threads 4 & pid=$!\n"
      "until [ -n \"$(find out -name '*.tmp' -size +1k)\" ]; do sleep 0.01; done\n";
};

TEST_F(Fault, AFileSizeLimitAnywhereLeavesTheOldOutput) {
  write_image("in.png", noise_image({150, 300}));
  for (const char* extension : kExtensions) {
    ok("rm -rf out; " + bake_to(fmt::format("whole.{}", extension)));
    const auto size = std::filesystem::file_size(fmt::format("whole.{}", extension));
    const std::string path = fmt::format("out/o.{}", extension);
    write_text(path, "old");
    for (const auto limit : {size_t{3}, size / 2, size - 1}) {
      // The limit would also cut the messages short, were they not piped.
      EXPECT_THAT(fails(1, fmt::format("prlimit --fsize={} {} 2>&1 | cat >&2", limit, bake_to(path))),
                  AllOf(HasSubstr(path + ": cannot write: File too large"), HasSubstr("was left as it was")))
          << limit;
      EXPECT_EQ(read_text(path), "old");
      EXPECT_EQ(files_in("out").size(), 1);
    }
  }
}

TEST_F(Fault, AFullDiskLeavesTheOldOutput) {
  if (shell("mkdir disk; unshare -rm mount -t tmpfs tmpfs disk").status != 0)
    GTEST_SKIP() << "cannot mount a tmpfs here";
  write_image("in.png", noise_image({300, 300}));
  for (const char* extension : kExtensions) {
    const std::string path = fmt::format("disk/o.{}", extension);
    const Outcome outcome = shell(fmt::format(
        "unshare -rm sh -c 'mount -t tmpfs -o size=16k tmpfs disk; echo old >{0}; {1}; echo $?; cat {0}; ls -A disk'",
        path, bake_to(path)));
    EXPECT_EQ(outcome.out, fmt::format("1\nold\no.{}\n", extension));
    EXPECT_THAT(outcome.err, HasSubstr(path + ": cannot write: No space left on device; free some space"));
  }
}

TEST_F(Fault, AnUnwritableFolderIsNamed) {
  write_image("in.png", noise_image({8, 8}));
  ok("mkdir -m 555 locked; mkdir folder.png");
  for (const char* extension : kExtensions) {
    const std::string path = fmt::format("locked/o.{}", extension);
    EXPECT_THAT(fails(1, "[ $UID = 0 ] && as_user='setpriv --bounding-set=-dac_override'; $as_user " + bake_to(path)),
                HasSubstr(path + ": cannot create: Permission denied"));
  }
  EXPECT_THAT(fails(1, bake_to("in.png/o.png")), HasSubstr("cannot make its folder"));
  EXPECT_THAT(fails(1, bake_to("folder.png")), HasSubstr("is not a regular file"));
  EXPECT_THAT(files_in("."), ElementsAre("in.png"));
}

TEST_F(Fault, NoTileGetsItsNameBeforeItIsFlushed) {
  write_image("in.png", noise_image({48, 16}));
  write_text("out/1_0.png", "old");
  const std::string errors = fails(1,
                                   "export LD_PRELOAD=$(dirname $(command -v normbake))/lib/libnetwork_mock.so\n"
                                   "export MOCK_FILE_SYSTEM=quota ASAN_OPTIONS=verify_asan_link_order=0\n"
                                   "normbake planar in.png --tile-size 16 -o 'out/{x}_{y}.png' --force --threads 1");
  for (const std::string name : {"0_0", "1_0", "2_0"})
    EXPECT_THAT(errors, HasSubstr(name + ".png: cannot write: Disk quota exceeded"));
  EXPECT_THAT(files_in("out"), ElementsAre("1_0.png"));
  EXPECT_EQ(read_text("out/1_0.png"), "old");
}

TEST_F(Fault, AStopSignalCleansUp) {
  for (const auto& [name, status] : {std::pair{"INT", 130}, std::pair{"TERM", 143}}) {
    (void)fails(status, fmt::format("rm -rf out; {}kill -{} $pid; wait $pid", kStartLongBake, name));
    EXPECT_THAT(files_in("out"), ElementsAre("o.png"));
    EXPECT_EQ(read_text("out/o.png"), "old\n");
  }
}

TEST_F(Fault, TheNextRunClearsWhatAKilledOneLeft) {
  (void)fails(137, std::string(kStartLongBake) + "kill -KILL $pid; wait $pid");
  EXPECT_EQ(read_text("out/o.png"), "old\n");
  ASSERT_EQ(files_in("out").size(), 2);
  const std::string leftover = "out/" + files_in("out")[0];
  write_text("jobs.yaml", "jobs: {kernel: sphere, size: 4, outputs: out/o.png}");
  ok("normbake run jobs.yaml");
  EXPECT_THAT(files_in("out"), ElementsAre("o.png"));
  write_text(leftover, "from a killed forced run");
  EXPECT_THAT(ok("normbake run jobs.yaml"), HasSubstr("1 up to date"));
  EXPECT_THAT(files_in("out"), ElementsAre("o.png"));
}

TEST_F(Fault, RunsAtTheSameTimeCorruptNothing) {
  for (int i = 0; i < 12; ++i) write_image(fmt::format("in/{}.png", i), noise_image({200, 300}, i));
  write_text("jobs.yaml", "jobs: {kernel: planar, input: 'in/*.png', outputs: ['out/{stem}.png', 'out/{stem}.exr']}");
  ok("normbake run jobs.yaml; mv out alone\n"
     "for round in 1 2 3; do pids=; for run in 1 2 3 4; do normbake run jobs.yaml --force & pids+=\" $!\"; done; for "
     "pid in $pids; do wait $pid; done; done\n"
     "diff -r out alone; normbake run jobs.yaml; diff -r out alone; normbake run jobs.yaml | grep '^12 up to date'");
}

TEST_F(Fault, DamagedInputsFailAloneAndByName) {
  write_image("good/z.png", noise_image({200, 200}, 1, 255, "uint8"));
  ok("cd good; for name in a.jpg b.exr c.tga d.bmp e.webp f.pgm g.hdr; do oiiotool z.png --ch 0,0,0 -o $name; done; "
     "convert z.png -interlace PNG h.png\n"
     "pngtopnm z.png >f.pgm; gdal_translate -q -co COMPRESS=DEFLATE -co TILED=YES z.png i.tif; gdal_translate -q -co "
     "NBITS=12 -ot UInt16 z.png j.tif\n"
     "gdal_translate -q -a_ullr 0 900 900 0 z.png k.tif; gdal_translate -q -of AAIGrid k.tif l.asc; normbake sphere "
     "--size 200 -o m.dds -o n.ktx2 --mips false\n"
     "cp z.png y.png; rm -f *.xml; mkdir ../cut; for f in *; do head -c $(($(stat -c %s $f) * 2 / 3)) $f >../cut/$f; "
     "done; cp z.png ../cut; cd ..\n"
     "normbake planar 'good/*' -o 'fine/{stem}.png' --channel 0; : >cut/empty.png; mkdir cut/folder.png; echo '<html>' "
     ">cut/page.png; mkfifo cut/pipe.png");
  const std::string errors = fails(1, "normbake planar cut/* missing.png -o 'out/{stem}.png' --channel 0");
  EXPECT_THAT(files_in("out"), ElementsAre("z.png"));
  for (const std::string& name : files_in("cut")) {
    EXPECT_EQ(errors.find("cut/" + name + ": ") != std::string::npos, name != "z.png") << name;
  }
  EXPECT_THAT(errors, AllOf(HasSubstr("cut/folder.png: is a folder"), HasSubstr("missing.png: cannot open")));
}

TEST_F(Fault, DamageThatLibrariesWouldPassOver) {
  write_image("in.png", noise_image({64, 64}, 1, 255, "uint8"));
  write_text("bad/word.asc", "ncols 2\nnrows 2\nxllcorner 500\nyllcorner 0\ncellsize 10\n1 2\nabc 4\n");
  write_text("bad/short.pgm", "P2 3 1 999\n123 45");
  ok("jpeg() { gdal_translate -q -co COMPRESS=JPEG in.png \"$@\"; }; jpeg bad/grey.tif; jpeg bad/placed.tif -a_ullr 0 "
     "640 640 0\n"
     "jpeg bad/colour.tif -b 1 -b 1 -b 1 -colorinterp red,green,blue -co PHOTOMETRIC=YCBCR; normbake planar bad/*.tif "
     "-o 'fine/{stem}.png'\n"
     "for name in bad/*.tif; do printf '\\xff\\xd9' | dd of=$name bs=1 seek=1500 conv=notrunc status=none; done");
  (void)fails(1, "normbake planar bad/* -o 'out/{stem}.png'");
  EXPECT_THAT(files_in("out"), IsEmpty());
}

TEST_F(Fault, NoFlippedBitInAPngGoesUnnoticed) {
  write_image("good.png", noise_image({12, 12}));
  const std::string good = read_text("good.png");
  for (size_t at = good.find("IDAT"); at < good.find("IEND") - 4; ++at) {
    std::string bad = good;
    bad[at] = static_cast<char>(bad[at] ^ 1 << at % 8);
    write_text("bad.png", bad);
    ASSERT_FALSE(run_job_text("jobs: {kernel: planar, input: bad.png, outputs: o.png}", ".").succeeded()) << at;
  }
}

TEST_F(Fault, HugeClaimsAreRefusedWithoutHugeAllocations) {
#ifdef __SANITIZE_ADDRESS__
  const std::string cap;  // the sanitizer's own address space is far larger
#else
  const std::string cap = "ulimit -v 4000000; ";
#endif
  write_image("small.tif", noise_image({16, 16}));
  write_text("wide.pgm", "P5 4000000 4000000 255\nabc");
  write_text("huge.tga",
             std::string("\0\0\x0a\0\0\0\0\0\0\0\0\0\xff\x7f\xff\x7f\x20\x08", 18) + std::string(100, '\xff'));
  ok("for name in side strip; do cp small.tif $name.tif; done; tiffset -s 256 2000000000 side.tif\n"
     "tiffset -s 278 4000000 strip.tif; tiffset -s 256 4000000 strip.tif; tiffset -s 257 4000000 strip.tif\n"
     "gdal_create -q -outsize 2 2 -bands 2000 channels.tif");
  for (const char* name : {"wide.pgm", "huge.tga", "side.tif", "strip.tif", "channels.tif"}) {
    EXPECT_THAT(fails(1, fmt::format("{}normbake planar {} -o o.tif", cap, name)),
                AllOf(HasSubstr(name), Not(HasSubstr("out of memory"))));
  }
}

TEST_F(Fault, TooLittleMemoryNamesWhatIsEnough) {
  write_image("in.png", noise_image({2000, 600}));
  const std::string error = fails(1, "normbake planar in.png -o o.png --memory 1M");
  const size_t advice = error.find("--memory ");
  ASSERT_NE(advice, std::string::npos) << error;
  ok("normbake planar in.png -o o.png " + error.substr(advice, error.find(',', advice) - advice) +
     "; normbake planar in.png -o p.png; cmp o.png p.png");
}

TEST_F(Fault, ATileThatWaitsForAllTheMemoryStaysWithinIt) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer holds on to freed memory";
#endif
  ok("normbake-samples rough 8192 1024 uint16 0 zip 1 tile.png");
  ok("for tile in t_{0,1,2}_{0,1}.png; do ln tile.png $tile; done");
  const auto peak_kib = [](const std::string& arguments) {
    return std::stoi(ok("command time --format %M --output peak.txt normbake --quiet " + arguments + "; cat peak.txt"));
  };
  // The same code and threads, with next to no pixels.
  ok("normbake-samples rough 8 8 uint16 0 zip 2 'tiny_{}_0.png'");
  const int program_itself = peak_kib("planar 'tiny_{x}_{y}.png' --overlap 0 -o 'tiny/{x}_{y}.png' --threads 2");
  // That is enough for one tile with its neighbours, but not for two side by side.
  const int peak = peak_kib("planar 't_{x}_{y}.png' --overlap 0 -o 'out/{x}_{y}.png' --threads 2 --memory 114M");
  EXPECT_LE(peak - program_itself, 114 * 1024);
}

TEST_F(Fault, NoInputOpensAConnectionOrRunsCode) {
  const File listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "listener");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  ASSERT_EQ(::bind(listener.descriptor(), reinterpret_cast<sockaddr*>(&address), length), 0);
  ASSERT_EQ(::listen(listener.descriptor(), 64), 0);
  ASSERT_EQ(::getsockname(listener.descriptor(), reinterpret_cast<sockaddr*>(&address), &length), 0);
  const std::string url = fmt::format("http://127.0.0.1:{}/a.tif", ntohs(address.sin_port));

  const auto vrt = [](const std::string& source, const std::string& band = ">", const std::string& head = "") {
    return fmt::format(
        R"(<VRTDataset rasterXSize="4" rasterYSize="4">{}<GeoTransform>0,9,0,0,0,-9</GeoTransform><VRTRasterBand dataType="Byte" band="1"{})"
        R"(<SimpleSource><SourceFilename relativeToVRT="1">{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
        head, band, source);
  };
  write_image("local.tif", noise_image({8, 8}));
  write_text("wms.xml", "<GDAL_WMS><Service name=\"TMS\"><ServerUrl>" + url + "</ServerUrl></Service></GDAL_WMS>");
  write_text("bad/curl.vrt", vrt("/vsicurl/" + url));
  write_text("bad/url.vrt", vrt(url));
  write_text("bad/nested.vrt", vrt("curl.vrt"));
  write_text("bad/wms.vrt", vrt("../wms.xml"));
  write_text("bad/disguised.tif", vrt("/vsicurl/" + url));
  write_text("bad/playlist.png", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + url + "\n");
  write_text(
      "bad/python.vrt",
      vrt("../local.tif",
          R"( subClass="VRTDerivedRasterBand"><PixelFunctionType>f</PixelFunctionType>)"
          R"(<PixelFunctionLanguage>Python</PixelFunctionLanguage><PixelFunctionCode>open("ran", "w")</PixelFunctionCode>)"));
  const std::string settings = "export GDAL_VRT_ENABLE_PYTHON=YES GDAL_HTTP_TIMEOUT=2 no_proxy=127.0.0.1; ";
  (void)fails(1, settings + fmt::format("normbake planar bad/* /vsicurl/{} -o 'out/{{stem}}.png'", url));
  EXPECT_THAT(files_in("out"), IsEmpty());

  // These two may bake, as long as they do without what they point to.
  write_text("crs.vrt", vrt("local.tif", ">", "<SRS>" + url + "</SRS>"));
  write_text("local.tif.aux.xml", R"(<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">/vsicurl/)" +
                                      url + "</MDI></Metadata></PAMDataset>");
  (void)shell(settings + "normbake planar crs.vrt local.tif -o 'out/{stem}.png'");
  pollfd waiting{listener.descriptor(), POLLIN, 0};
  EXPECT_EQ(::poll(&waiting, 1, 0), 0) << "something connected";
  EXPECT_FALSE(std::filesystem::exists("ran"));
}

TEST_F(Fault, FailureAndCancellationAmongManyThreads) {
  Image heights = noise_image({64, 3000});
  write_image("in/rows.png", heights);
  heights.tile = 32;
  write_image("in/tiles.tif", heights);
  write_text("in/cut.png", read_text("in/rows.png").substr(0, 300'000));
  const std::string job =
      "jobs: {kernel: planar, input: 'in/*', mips: true, outputs: ['FOLDER/{stem}.png', 'FOLDER/{stem}.dds']}";
  const auto job_into = [&](const std::string& folder) { return replace_all(job, "FOLDER", folder); };
  EXPECT_EQ(run_job_text(job_into("expected"), ".").count(BakeResult::Status::failed), 1);
  for (int round = 0; round < 60; ++round) {
    std::atomic<bool> stop = false;
    int calls = 0;
    const RunResult result =
        run_job_text(job_into("out"), ".",
                     {.threads = 16, .cancel = &stop, .on_progress = [&](const Progress&) { stop = ++calls > round; }});
    EXPECT_EQ(files_in("out").size(), 2 * result.count(BakeResult::Status::built));
    for (const std::string& name : files_in("out"))
      ASSERT_TRUE(read_text("out/" + name) == read_text("expected/" + name)) << name;
    std::filesystem::remove_all("out");
  }
}

}  // namespace
}  // namespace normbake::test
