// A run replaces and deletes only what normbake made, and says truly what it did.
#include <fmt/core.h>

#include "normbake/run.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class UsersFiles : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    for (const char* name : {"in/a.png", "in/b.png"}) write_image(name, noise_image({40, 40}));
  }

  static void write_job(const std::string& job) { write_text("job.yaml", "jobs: {kernel: planar, " + job + "}"); }
};

TEST_F(UsersFiles, AJobFileIsNoOutput) {
  const std::string job = R"({"jobs": {"kernel": "centroid", "input": "in/a.png", "outputs": "{stem}.json"}})";
  write_text("a.json", job);
  EXPECT_THAT(fails(2, "normbake run a.json --force"), HasSubstr("the output a.json is also the job file"));
  EXPECT_EQ(read_text("a.json"), job);
}

TEST_F(UsersFiles, EveryClashIsNamedAtOnce) {
  write_job("input: 'in/*.png', outputs: [same.png, 'in/{stem}.png']");
  EXPECT_THAT(fails(2, "normbake run job.yaml"), AllOf(HasSubstr("written twice"), HasSubstr("is also an input")));
}

TEST_F(UsersFiles, ATemplateReplacesOnlyOurOwnFiles) {
  for (const std::string extension : {"png", "exr", "tif", "dds", "ktx2", "tga", "jpg", "webp", "bmp", "csv", "json"}) {
    const std::string bake = "normbake centroid in/a.png -o 'out/{stem}." + extension + "'";
    const std::string path = "out/a." + extension;
    write_text(path, "");
    ok(bake);
    ok(bake);
    write_text(path, "[an artist's work]");
    EXPECT_THAT(fails(1, bake),
                AllOf(HasSubstr(path + ": exists, and normbake did not make it"), HasSubstr("--force")));
    EXPECT_EQ(read_text(path), "[an artist's work]");
    ok(bake + " --force");
    write_text(path, "a name that is written out is meant");
    ok("normbake centroid in/a.png -o " + path);
  }
}

TEST_F(UsersFiles, AnArtistsMapStopsOnlyItsOwnBake) {
  write_image("out/a.png", noise_image({8, 8}));
  const std::string theirs = read_text("out/a.png");
  write_job("input: 'in/*.png', outputs: 'out/{stem}.png'");
  EXPECT_THAT(fails(1, "normbake run job.yaml --dry-run"), HasSubstr("out/a.png: exists"));
  EXPECT_THAT(fails(1, "normbake run job.yaml"), HasSubstr("out/a.png: exists"));
  EXPECT_EQ(read_text("out/a.png"), theirs);
  // The state knows the other for ours, though its record is gone.
  write_text("out/b.png", "damaged");
  EXPECT_THAT(shell("normbake run job.yaml").out, HasSubstr("built in/b.png"));
}

TEST_F(UsersFiles, AGlobPassesOverOurOutputsInEveryFormat) {
  for (const char* extension : {"webp", "bmp"}) {
    ok(
        fmt::format("convert in/a.png -depth 8 -define webp:lossless=true r.{0}\n"
                    "for run in 1 2; do normbake planar '*.{0}' -o '{{stem}}_n.{0}' | grep '^1 built'; done",
                    extension));
  }
}

TEST_F(UsersFiles, APathOfWindowsMakesNoFolder) {
  for (const char* path : {R"(D:\Game\a.png)", "c:/a.png", R"(\\server\share\a.png)"}) {
    write_job(fmt::format("input: in/a.png, outputs: '{}'", path));
    EXPECT_THAT(fails(2, "normbake run job.yaml"), HasSubstr("is a path on Windows"));
  }
}

TEST_F(UsersFiles, AFailedSecondRenameSaysWhatWasReplaced) {
  write_text("first.png", "old");
  const auto block_second = [](const Progress&) { std::filesystem::create_directories("second.png/in_the_way"); };
  const RunResult result = run_job_text("jobs: {kernel: planar, input: in/a.png, outputs: [first.png, second.png]}",
                                        ".", {.on_progress = block_second});
  EXPECT_THAT(result.bakes.at(0).error,
              AllOf(HasSubstr("second.png: cannot replace"), HasSubstr("first.png had been written already")));
  EXPECT_EQ(read_image("first.png").size, (Size{40, 40}));
}

TEST_F(UsersFiles, OrphansAreListedAndPrunedOnRequest) {
  write_image("in/c.png", noise_image({40, 40}));
  write_job("input: 'in/*.png', outputs: 'out/{stem}.png'");
  ok("normbake run job.yaml; rm in/b.png in/c.png; echo retouched >>out/c.png");
  const Outcome first = shell("normbake run job.yaml --report r.json");
  EXPECT_THAT(first.out, AllOf(HasSubstr("orphan out/b.png"), Not(HasSubstr("out/c.png"))));
  EXPECT_THAT(first.err, HasSubstr("warning: the last run read in/b.png, in/c.png, and this one does not"));
  EXPECT_EQ(ok("jq -c '[.orphans, .deleted_orphans, (.warnings | length)]' r.json"), "[[\"out/b.png\"],[],1]\n");

  const Outcome second = shell("normbake run job.yaml --prune --dry-run");
  EXPECT_THAT(second.out, HasSubstr("orphan out/b.png"));
  EXPECT_EQ(second.err, "");
  EXPECT_THAT(ok("normbake run job.yaml --prune --shard 2/2"), HasSubstr("deleted out/b.png"));
  EXPECT_THAT(files_in("out"), ElementsAre("a.png", "c.png"));
  EXPECT_THAT(run_job_file("job.yaml").orphans, IsEmpty());
}

TEST_F(UsersFiles, AfterAFailedListingNothingIsAnOrphan) {
  write_job("input: 'in/*.png', tile_size: 20, outputs: 'out/{stem}_{x}_{y}.png'");
  ok("normbake run job.yaml; mv in unmounted");
  (void)fails(1, "normbake run job.yaml --prune");
  ok("mv unmounted in; echo junk >in/a.png");
  (void)fails(1, "normbake run job.yaml --prune");
  EXPECT_EQ(files_in("out").size(), 8);
}

TEST_F(UsersFiles, AFormerOutputThatIsNowAnInputIsNoOrphan) {
  write_job("input: in/a.png, outputs: n.png");
  ok("normbake run job.yaml");
  write_job("input: n.png, channel: r, outputs: again.png");
  ok("normbake run job.yaml --prune; test -f n.png");
}

TEST_F(UsersFiles, TilesOfAnotherCutAlwaysGo) {
  write_job("input: in/a.png, tile_size: 20, outputs: 'out/{x}_{y}.png'");
  ok("normbake run job.yaml");
  write_job("input: in/a.png, tile_size: 40, outputs: 'out/{x}_{y}.png'");
  ok("normbake run job.yaml");
  EXPECT_THAT(files_in("out"), ElementsAre("0_0.png"));
}

TEST_F(UsersFiles, AHoleInATilePatternGetsAWarning) {
  for (const char* name : {"0_0", "1_0", "2_0", "0_1"}) ok(fmt::format("cp in/a.png t_{}.png", name));
  write_job("input: 't_{x}_{y}.png', outputs: whole.png");
  EXPECT_THAT(run_job_file("job.yaml").warnings, IsEmpty()) << "a ragged border is no hole";
  ok("rm t_1_0.png");
  EXPECT_THAT(shell("normbake run job.yaml --report r.json").err, HasSubstr("has no tile at x = 1, y = 0"));
  EXPECT_THAT(ok("jq .warnings r.json"), HasSubstr("has no tile at x = 1, y = 0"));
}

TEST_F(UsersFiles, AKilledRunLeavesNoGoodReport) {
  write_job("input: in/a.png, outputs: n.png");
  ok("normbake run job.yaml --report r.json; jq -e .succeeded r.json");
  write_text("job.yaml", "jobs: {kernel: sphere, size: 100000, outputs: out/o.png}");
  (void)fails(137,
              "normbake run job.yaml --report r.json & pid=$!\n"
              "until [ -d out ]; do sleep 0.01; done\n"
              "kill -KILL $pid; wait $pid");
  EXPECT_EQ(ok("jq .succeeded r.json"), "false\n");
  EXPECT_THAT(fails(1, "normbake merge r.json -o all.json"), HasSubstr("was killed"));
}

}  // namespace
}  // namespace normbake::test
