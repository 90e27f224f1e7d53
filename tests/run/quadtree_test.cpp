#include <fmt/core.h>

#include <cmath>

#include "normbake/run.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

struct Cut {
  int side = 16;
  int before = 0;
  int after = 0;
};

/// A pixel of a level as the definition has it: the mean, under alpha, of the pixels of `base` that it covers.
std::array<double, 4> mean_beneath(const Image& base, int level, int x, int y) {
  const int step = 1 << level;
  const Rect square = Rect{x * step, y * step, step, step}.clipped(Rect::of(base.size));
  Vector sum{};
  double weights = 0;
  for (int i = 0; i < square.size().pixels(); ++i) {
    const auto [row, column] = std::div(i, square.width);
    const double weight = base.at(square.x + column, square.y + row, 3);
    for (int k = 0; k < 3; ++k) sum[k] += weight * normal_at(base, square.x + column, square.y + row)[k];
    weights += weight;
  }
  const Vector normal = weights > 0 ? unit(sum) : Vector{0, 0, 1};
  return {(normal[0] + 1) / 2, (normal[1] + 1) / 2, (normal[2] + 1) / 2,
          weights / static_cast<double>(square.size().pixels())};
}

Size size_at(const Image& base, int level) {
  return {divide_up(base.size.width, 1 << level), divide_up(base.size.height, 1 << level)};
}

Image expected_tile(const Image& base, int level, const Rect& own, Cut cut) {
  const Size size = size_at(base, level);
  Image tile{{cut.before + own.width + cut.after, cut.before + own.height + cut.after}, 4};
  for (int i = 0; i < tile.size.pixels(); ++i) {
    const int x = std::clamp(own.x - cut.before + i % tile.size.width, 0, size.width - 1);
    const int y = std::clamp(own.y - cut.before + i / tile.size.width, 0, size.height - 1);
    for (const double value : mean_beneath(base, level, x, y)) tile.samples.push_back(static_cast<float>(value));
  }
  return tile;
}

class Quadtree : public Workspace {
 protected:
  static void expect_the_definition(Size size, Cut cut) {
    SCOPED_TRACE(fmt::format("{}x{} in tiles of {} + {},{}", size.width, size.height, cut.side, cut.before, cut.after));
    write_image("in.tif", image_of(Field::noise(size, 1, 0.1), "float"));
    ok(
        fmt::format("rm -rf q; normbake planar in.tif --amplitude 2 --depth float --alpha mask --tile-size {} "
                    "--tile-border {},{} -o all.exr -o 'q/{{level}}/{{x}}_{{y}}.exr'",
                    cut.side, cut.before, cut.after));
    const Image base = read_image("all.exr");
    size_t tiles = 0;
    for (int level = 0, count = 0; count != 1; ++level, tiles += count) {
      const Size pixels = size_at(base, level);
      const int columns = divide_up(pixels.width, cut.side);
      count = columns * divide_up(pixels.height, cut.side);
      for (int i = 0; i < count; ++i) {
        const auto [y, x] = std::div(i, columns);
        const Rect own = Rect{x * cut.side, y * cut.side, cut.side, cut.side}.clipped(Rect::of(pixels));
        const std::string path = fmt::format("q/{}/{}_{}.exr", level, x, y);
        ASSERT_TRUE(same_pixels(read_image(path), expected_tile(base, level, own, cut), level == 0 ? 1e-6 : 2e-6))
            << path;
      }
    }
    EXPECT_EQ(files_in("q").size(), tiles);
  }

  static void write_set() {
    for (int i = 0; i < 6; ++i) write_source(i % 3, i / 3, i);
  }
  static void write_source(int x, int y, unsigned seed) {
    write_image(fmt::format("in/{}_{}.png", x, y), noise_image({100, 80}, seed + 1));
  }
  static void write_job(const std::string& options = "tile_size: 16", const std::string& folder = "q") {
    write_text("job.yaml", fmt::format("jobs: {{kernel: planar, input: 'in/{{x}}_{{y}}.png', overlap: 0, amplitude: 2, "
                                       "outputs: '{}/{{level}}/{{x}}_{{y}}.png', {}}}",
                                       folder, options));
  }
  static void expect_as_if_fresh(const std::string& options = "tile_size: 16") {
    ok("rm -rf ../fresh; mkdir ../fresh; cp -r in ../fresh");
    std::filesystem::current_path("../fresh");
    write_job(options);
    ok("normbake run job.yaml; diff <(cd q; find . -type f | sort | xargs md5sum) "
       "<(cd ../work/q; find . -type f | sort | xargs md5sum)");
    std::filesystem::current_path("../work");
  }
  static size_t count(BakeResult::Status status, const RunOptions& options = {}) {
    return run_job_file("job.yaml", options).count(status);
  }
};

using enum BakeResult::Status;

TEST_F(Quadtree, EveryTileIsTheMeanOfWhatItCovers) {
  expect_the_definition({13, 9}, {});
  expect_the_definition({301, 35}, {.after = 1});
  expect_the_definition({23, 290}, {.side = 17, .before = 3, .after = 2});
  expect_the_definition({1100, 5}, {.before = 16, .after = 16});  // with joins of joins
  expect_the_definition({4200, 3}, {.side = 2048, .before = 1});
  expect_the_definition({2200, 3}, {.side = 1025, .before = 1, .after = 1});
}

TEST_F(Quadtree, ATileIsTheWholeSurfacesMipToTheBit) {
  write_image("in.tif", noise_image({256, 256}));
  for (const char* map : {"normal", "hillshade", "roughness", "aspect", "curvature", "occlusion", "x,y,slope,height"}) {
    ok(
        fmt::format("normbake planar in.tif --map {0} --depth float --mips -o all.exr\n"
                    "normbake planar in.tif --map {0} --depth float --tile-size 16 -o 'q/{{level}}/{{x}}_{{y}}.exr'",
                    map));
    for (int level = 0; level <= 4; ++level) {
      const int last = 15 >> level;
      EXPECT_TRUE(same_pixels(read_image(fmt::format("q/{}/{}_0.exr", level, last)),
                              read_image("all.exr", level).cut({16 * last, 0, 16, 16})))
          << map << " " << level;
    }
  }
}

TEST_F(Quadtree, BordersNeedNoLevels) {
  write_image("in.png", noise_image({40, 20}));
  write_text("job.yaml",
             "jobs:\n- kernel: planar\n  input: in.png\n  tile_size: 16\n  tile_border: 0,1\n"
             "  outputs: [all.png, 'q/{x}_{y}.png']");
  ok("normbake run job.yaml");
  EXPECT_EQ(files_in("q").size(), 6);
  EXPECT_TRUE(same_pixels(read_image("q/1_0.png"), read_image("all.png").cut({16, 0, 17, 17})));
}

TEST_F(Quadtree, AGeoTiffTileLiesWhereItsPixelsDo) {
  write_image("in.png", noise_image({64, 64}));
  ok("gdal_translate -q -ot Int16 -scale 0 65535 0 9 -a_srs EPSG:32632 -a_ullr 500000 640 500640 0 in.png in.tif\n"
     "normbake planar in.tif --tile-size 16 --tile-border 1 -o 'q/{level}_{x}_{y}.tif'");
  EXPECT_EQ(ok("gdalinfo -json q/1_1_0.tif | jq -c '.geoTransform | map(round + 0)'"), "[500300,20,0,660,0,-20]\n");
}

TEST_F(Quadtree, AChangedSourceRewritesOnlyTheTilesThatItTouches) {
  write_set();
  write_job();
  EXPECT_EQ(count(built), 7);
  EXPECT_EQ(count(up_to_date), 7);
  ok("cp -r q old; find q -type f -printf '%P %i\\n' | sort >inodes");
  write_source(0, 0, 77);
  EXPECT_THAT(ok("normbake run job.yaml --dry-run"),
              AllOf(HasSubstr("levels 0 to 3 from tile 0/0/0: in/0_0.png changed"), HasSubstr("2 to build")));
  EXPECT_EQ(count(built), 2);
  // With its halo it reaches 101 x 81 pixels: 7 x 6 tiles, then 4 x 3, 2 x 2 and one of each further level.
  EXPECT_EQ(ok("find q -type f -printf '%P %i\\n' | sort | comm -13 inodes - | wc -l"), "61\n");
  expect_as_if_fresh();
}

TEST_F(Quadtree, AlteredTilesAndPiecesAreMadeAgain) {
  write_set();
  write_job();
  ok("normbake run job.yaml; rm q/0/9_1.png; echo junk >q/5/0_0.png");
  EXPECT_THAT(ok("normbake run job.yaml --dry-run"),
              AllOf(HasSubstr("q/0/9_1.png is missing"), HasSubstr("q/5/0_0.png was altered")));
  ok("printf junk | dd conv=notrunc seek=1 bs=100 of=$(echo .job.yaml.normbake/pieces/*/3-0-0.piece)");
  EXPECT_EQ(count(built), 3);
  ok("find q -type f | xargs touch; mkdir moved; mv q in job.yaml .job.yaml.normbake moved; cd moved\n"
     "normbake run job.yaml | grep '^7 up to date'; mv q in ..");
  expect_as_if_fresh();
}

TEST_F(Quadtree, OrphanedTilesGo) {
  write_set();
  write_job();
  ok("normbake run job.yaml; rm in/2_*.png");
  EXPECT_THAT(ok("normbake run job.yaml --report r.json >log; jq -c .deleted_orphans r.json"),
              AllOf(HasSubstr("q/0/13_0.png"), HasSubstr("q/0/18_0.png"), HasSubstr("q/5/0_0.png")));
  expect_as_if_fresh();
  write_job("tile_size: 64");
  ok("normbake run job.yaml");
  expect_as_if_fresh("tile_size: 64");
  write_job("tile_size: 64", "elsewhere");
  ok("echo edited >q/0/0_0.png; normbake run job.yaml");
  EXPECT_THAT(files_in("q"), testing::ElementsAre("0/0_0.png"));
  EXPECT_EQ(ok("ls .job.yaml.normbake/pieces | wc -l"), "1\n");
}

TEST_F(Quadtree, ADamagedSourceFailsWhatStandsOnIt) {
  write_set();
  write_job();
  ok("normbake run job.yaml; cp -r q old; truncate -s 5000 in/0_1.png");
  EXPECT_THAT(fails(1, "normbake run job.yaml"), AllOf(HasSubstr("in/0_1.png"), HasSubstr("which failed")));
  ok("diff -r q old");
}

TEST_F(Quadtree, WhatNoPartCanDoIsSaidOnce) {
  write_set();
  write_job();
  EXPECT_EQ(ok("normbake run job.yaml --memory 1M --quiet 2>log || true; grep -c 'give --memory' log"), "1\n");
  ok("normbake run job.yaml $(grep -o -e '--memory [0-9]*M' log)");
}

TEST_F(Quadtree, OthersFilesAreNotReplaced) {
  write_image("q/0/0_0.png", noise_image({16, 16}));
  write_image("in.png", noise_image({20, 20}));
  const std::string output = " --tile-size 16 -o 'q/{level}/{x}_{y}.png'";
  EXPECT_THAT(fails(1, "normbake planar in.png" + output), HasSubstr("normbake did not make it"));
  EXPECT_THAT(fails(1, "normbake planar q/0/0_0.png --force" + output), HasSubstr("also an input"));
  EXPECT_THAT(files_in("q"), testing::ElementsAre("0/0_0.png"));

  ok("normbake planar in.png --force" + output + "; mv q/0/1_0.png linked.png; ln -s ../../linked.png q/0/1_0.png\n" +
     "chmod 640 q/1/0_0.png; cp linked.png before.png; normbake planar in.png --amplitude 9" + output);
  EXPECT_EQ(ok("stat -c %a q/1/0_0.png; test -L q/0/1_0.png; ! cmp -s linked.png before.png"), "640\n");
  EXPECT_THAT(fails(1, "chmod a-w q/0/1_1.png; normbake planar in.png" + output), HasSubstr("is read-only"));
}

TEST_F(Quadtree, TheShardThatEndsLastJoins) {
  write_set();
  write_job("tile_size: 16, tile_border: 1");
  ok("for k in 3 1; do normbake run job.yaml --shard $k/3 --report $k.json; done; test ! -e q/5\n"
     "normbake run job.yaml --shard 2/3 --report 2.json; normbake merge [123].json -o all.json");
  expect_as_if_fresh("tile_size: 16, tile_border: 1");

  write_source(1, 1, 78);
  ok("PATH=$project/tests/slurm/mock:$PATH $project/tools/normbake-slurm job.yaml 3 all.json");
  EXPECT_EQ(ok("jq -c '[.bakes | length, last.status]' all.json"), "[7,\"built\"]\n");
  expect_as_if_fresh("tile_size: 16, tile_border: 1");
}

TEST_F(Quadtree, WithoutAStateOneShardMakesItAll) {
  write_set();
  write_job();
  size_t parts = 0;
  for (const int index : {1, 2}) parts += run_job_text(read_text("job.yaml"), "", {.shard = {index, 2}}).count(built);
  EXPECT_EQ(parts, 7);
  expect_as_if_fresh();
}

TEST_F(Quadtree, AStoppedRunLeavesNothingAndGoesOn) {
  write_set();
  write_job();
  std::atomic<bool> stop = false;
  const auto stop_in_the_third = [&](const Progress& progress) {
    stop = progress.bakes_done >= 2 && progress.fraction > 0.7;
  };
  EXPECT_GT(count(cancelled, {.threads = 1, .cancel = &stop, .on_progress = stop_in_the_third}), 0);
  EXPECT_EQ(ok("find q -name '.*'"), "");
  ok("mkdir q/.normbake-1-1-0.scratch; echo half >q/.normbake-1-1-0.scratch/0");  // as SIGKILL leaves it
  EXPECT_GE(count(up_to_date), 2);
  expect_as_if_fresh();
}

TEST_F(Quadtree, NamesAndOptionsMustAgree) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"-o '{level}/{x}_{y}.png'", "{level} needs 'tile_size'"},
      {"-o '{level}/{x}.png' --tile-size 16", "both {x} and {y}"},
      {"-o '{level}/{x}{y}.png' --tile-size 16", "between"},
      {"-o '{level}/{x}_{y}.png' --tile-size 16 --tile-border 17", "at most 'tile_size'"},
      {"-o '{level}/{x}_{y}.png' -o '{level}/{y}_{x}.png' --tile-size 16", "written twice"},
      {"-o a.png --tile-border 1", "'tile_border' needs"},
      {"-o a.png --zoom 3,4", "'zoom' needs"},
      {"-o '{z}/{x}/{y}.png' --zoom 4,3", "write 3,4"},
      {"-o '{z}/{x}/{y}.png' --tile-format webp", ".pmtiles"},
      {"-o '{z}/{x}/{y}.png' --tile-size 257", "even"},
      {"-o '{z}/{x}/{y}.png' --resize 50%", "'resize'"},
      {"-o '{z}.png'", "{x} and {y} beside it"},
      {"-o '{x}.pmtiles'", "holds all tiles"}};
  write_image("in.png", noise_image({20, 20}));
  for (const auto& [arguments, message] : cases)
    EXPECT_THAT(fails(2, "normbake planar in.png " + arguments), HasSubstr(message));
}

}  // namespace
}  // namespace normbake::test
