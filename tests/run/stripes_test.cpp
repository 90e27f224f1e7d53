// One large TIFF, shared out over shards.
#include <fmt/core.h>

#include <cmath>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class Stripes : public Workspace {
 protected:
  /// In UTM with pixels of 1 m, from `top` metres below the first row of all. It has a void.
  static void write_dem(const std::string& path, Size size, int top = 0, double relief = 20) {
    const auto height = [&](int x, int y) {
      return x / 50 == 3 && y / 50 == 20 ? std::nan("") : relief * std::sin(x / 9.0) * std::cos((top + y) / 7.0);
    };
    write_image("plain.tif", image_of(Field::of(size, height), "float"));
    ok(fmt::format("gdal_translate -q -a_srs EPSG:32632 -a_ullr 500000 {} {} {} plain.tif {}", 5'000'000 - top,
                   500'000 + size.width, 5'000'000 - top - size.height, path));
  }

  /// The parts that a run built, one a line.
  static std::string built(const std::string& flags) {
    return ok("normbake run job.yaml --report - " + flags +
              R"( | jq -r '.bakes[] | select(.status == "built") | .part')");
  }

  static void expect_the_bytes_of_one_run() {
    ok("mv out shared; normbake run job.yaml; diff -r out shared; rm -r shared");
  }
};

TEST_F(Stripes, ShardsMakeTheBytesOfOneRun) {
  write_text("job.yaml", R"(jobs:
  - kernel: planar
    input: dem.tif
    outputs:
      - {path: out/cog.tif, mips: true, depth: 8}
      - {path: out/shade.tif, mips: true, map: hillshade}
      - {path: out/list.tif, mips: true, map: [roughness, curvature, height], depth: float, compression: none}
      - {path: out/plain.tif}
      - {path: out/half.tif, resize: 50%}
)");
  // Heights that are odd at some levels, and a last stripe of one row.
  for (const Size size : {Size{523, 2049}, Size{341, 3079}}) {
    write_dem("dem.tif", size);
    ok("rm -rf out; normbake run job.yaml --shard 1/3; normbake run job.yaml --shard 3/3; normbake run job.yaml "
       "--shard 2/3");
    expect_the_bytes_of_one_run();
  }
  ok("gdal_edit.py -a_ullr 500000 4996921 500341 5000000 dem.tif");  // south up
  ok("normbake run job.yaml --shard 2/2; normbake run job.yaml --shard 1/2");
  expect_the_bytes_of_one_run();
}

TEST_F(Stripes, TheLastShardJoinsAndOnlyWhatChangedIsBakedAgain) {
  ok("mkdir in");
  for (int i = 0; i < 2; ++i) write_dem(fmt::format("in/{}.tif", i), {400, 1500}, 1500 * i);
  write_text("job.yaml", "jobs: [{kernel: planar, input: in/*.tif, mosaic: true, mips: true, outputs: out/cog.tif}]");
  EXPECT_EQ(built("--shard 1/3"), "rows 0 to 1023\n");
  EXPECT_EQ(built("--shard 2/3"), "rows 1024 to 2047\n");
  ok("[ ! -e out/cog.tif ]");
  EXPECT_EQ(built("--shard 2/3"), "") << "a shard that is started again goes on";
  EXPECT_EQ(built("--shard 3/3"), "rows 2048 to 2999\nthe join of its stripes\n");
  EXPECT_EQ(built("--shard 1/3"), "");

  write_dem("in/1.tif", {400, 1500}, 1500, 5);
  EXPECT_EQ(built("--shard 1/3"), "");
  EXPECT_EQ(built("--shard 3/3"), "rows 2048 to 2999\n");
  EXPECT_EQ(built("--shard 2/3"), "rows 1024 to 2047\nthe join of its stripes\n");
  EXPECT_EQ(built(""), "") << "one run knows what shards have made";
  expect_the_bytes_of_one_run();
  EXPECT_EQ(built("--shard 1/2") + built("--shard 2/2"), "") << "and shards know what one run has made";
}

}  // namespace
}  // namespace normbake::test
