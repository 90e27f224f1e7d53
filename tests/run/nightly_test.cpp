#include <atomic>
#include <thread>

#include <fmt/core.h>

#include "normbake/run.h"
#include "pipeline/plan/schedule.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Nightly : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    for (const char* name : {"in/a.tif", "in/b.tif"}) write_heights(name, 1);
    write_job("");
  }

  static void write_heights(const std::string& name, unsigned seed, Size size = {24, 24}) {
    Image image = noise_image(size, seed);
    image.attributes["compression"] = "none";
    write_image(name, image);
  }

  static void write_job(const std::string& options, const std::string& input = "in/*.tif",
                        const std::string& output = "out/{stem}.png") {
    write_text("jobs.yaml",
               fmt::format("jobs: {{kernel: planar, input: '{}', outputs: '{}', {}}}", input, output, options));
  }

  /// The stems of what a run builds, each with the reason if `why`.
  static std::vector<std::string> built(bool why = false, const Path& job_file = "jobs.yaml") {
    const RunResult result = run_job_file(job_file);
    std::vector<std::string> names;
    for (const BakeResult& bake : result.bakes) {
      EXPECT_EQ(bake.error, "");
      if (bake.status == BakeResult::Status::built)
        names.push_back(bake.outputs[0].stem().string() + (why ? ": " + bake.reason : ""));
    }
    return names;
  }
};

TEST_F(Nightly, OnlyContentCounts) {
  EXPECT_THAT(built(), ElementsAre("a", "b"));
  EXPECT_THAT(built(), IsEmpty());
  ok("touch in/* out/* jobs.yaml");
  EXPECT_THAT(built(), IsEmpty());
  write_job("operator: Sobel, convention: unity");
  EXPECT_THAT(built(), IsEmpty());
  ok("mkdir moved; cp -r in out jobs.yaml .jobs.yaml.normbake moved");
  EXPECT_THAT(built(false, "moved/jobs.yaml"), IsEmpty());
}

TEST_F(Nightly, EveryKindOfChangeRebuildsWithItsReason) {
  (void)built();
  ok("sleep 0.1; normbake run jobs.yaml; cp -p in/a.tif old.tif; printf x | dd of=in/a.tif bs=1 seek=900 conv=notrunc "
     "status=none; touch -r old.tif in/a.tif");
  EXPECT_THAT(built(true), ElementsAre("a: in/a.tif changed"));
  ok("rm out/a.png; cp -p out/b.png old.png; printf x | dd of=out/b.png bs=1 seek=200 conv=notrunc status=none; touch "
     "-r old.png out/b.png");
  EXPECT_THAT(built(true), ElementsAre("a: out/a.png is missing", "b: out/b.png was altered"));
  write_text("in/b.tfw", "2\n0\n0\n-2\n1000\n1000\n");
  EXPECT_THAT(built(true), ElementsAre("b: in/b.tfw changed"));
  ok("rm in/b.tfw");
  EXPECT_THAT(built(), ElementsAre("b"));
  write_job("blur: 1");
  EXPECT_THAT(built(true), ElementsAre("a: the settings changed", "b: the settings changed"));
  EXPECT_THAT(ok("normbake run jobs.yaml --force"), HasSubstr("2 built"));
}

TEST_F(Nightly, AVrtsSourcesCount) {
  ok("gdal_translate -q -of VRT -a_ullr 0 240 240 0 in/a.tif dem.vrt");
  write_job("", "dem.vrt");
  EXPECT_THAT(built(), ElementsAre("dem"));
  EXPECT_THAT(built(), IsEmpty());
  write_heights("in/a.tif", 2);
  EXPECT_THAT(built(true), ElementsAre("dem: in/a.tif changed"));
}

TEST_F(Nightly, AChangedTileRebuildsTheNeighboursThatItFeeds) {
  for (int i = 0; i < 16; ++i) write_heights(fmt::format("tiles/{}_{}.tif", i % 4, i / 4), i);
  write_job("", "tiles/{x}_{y}.tif");
  EXPECT_EQ(built().size(), 16);
  write_heights("tiles/0_1.tif", 99);
  EXPECT_THAT(built(), ElementsAre("0_0", "0_1", "0_2", "1_0", "1_1", "1_2"));
  ok("rm tiles/3_3.tif");
  EXPECT_THAT(built(), ElementsAre("2_2", "2_3", "3_2"));

  write_job("operator: central, edge: wrap", "tiles/{x}_{y}.tif");
  (void)built();
  write_heights("tiles/0_1.tif", 98);
  EXPECT_THAT(built(), ElementsAre("0_0", "0_1", "0_2", "1_1", "3_1"));
  ok("cp -r out incremental; normbake run jobs.yaml --force; diff -r out incremental");
}

TEST_F(Nightly, DamagedStateCostsOnlyARebuild) {
  for (const char* damage : {"rm -r $state", "for f in $state/*; do head -c 300 /dev/urandom >$f; done",
                             "sed -i 's/a/b/g' $state/*", "truncate -s 20 $state/*"}) {
    (void)built();
    ok(std::string("state=.jobs.yaml.normbake; ") + damage);
    EXPECT_THAT(built(), ElementsAre("a", "b")) << damage;
    EXPECT_THAT(built(), IsEmpty());
  }
  EXPECT_THAT(shell("rm -r .jobs.yaml.normbake; touch .jobs.yaml.normbake; normbake run jobs.yaml").err,
              HasSubstr("warning: .jobs.yaml.normbake: cannot keep the build state"));
}

TEST_F(Nightly, TheStateDoesNotGrowNightAfterNight) {
  ok("for night in 1 2 3 4 5; do normbake run jobs.yaml --force; done");
  EXPECT_EQ(ok("cat .jobs.yaml.normbake/*.state | wc -l"), "6\n");
}

TEST_F(Nightly, AnInterruptedRunGoesOnWhereItStopped) {
  std::atomic<bool> stop = false;
  const RunResult first =
      run_job_file("jobs.yaml", {.threads = 1, .cancel = &stop, .on_bake = [&](const BakeResult&) { stop = true; }});
  EXPECT_EQ(first.count(BakeResult::Status::cancelled), 1);
  EXPECT_THAT(built(), ElementsAre("b"));
}

TEST_F(Nightly, ADryRunWritesNothing) {
  const std::vector<std::string> before = files_in(".");
  EXPECT_THAT(ok("normbake run jobs.yaml --dry-run"),
              HasSubstr("would build in/a.tif -> out/a.png: out/a.png is missing"));
  EXPECT_EQ(files_in("."), before);
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Nightly, AGlobNeverPicksUpItsOwnOutputs) {
  write_job("", "in/*.tif", "in/{stem}_n.tif");
  EXPECT_THAT(built(), ElementsAre("a_n", "b_n"));
  EXPECT_THAT(built(), IsEmpty());
  ok("truncate -s 10 in/a_n.tif");
  EXPECT_THAT(built(), ElementsAre("a_n"));
  write_job("", "in/*.tif", "out/{stem}.tif");
  EXPECT_THAT(built(), ElementsAre("a", "b")) << "outputs under their former names are no inputs either";
  write_job("", "in/*.tif", "in/{stem}_n.tif");
  ok("rm -r .jobs.yaml.normbake in/b.tif");
  EXPECT_THAT(built(), ElementsAre("a_n"));
  write_heights("in/cliff_n.tif", 1);
  EXPECT_THAT(built(), ElementsAre("cliff_n_n")) << "a height map is an input, whatever its name";
}

TEST_F(Nightly, AGlobThatMatchesNothingIsAnError) {
  write_job("", "in/*.png");
  EXPECT_THAT(fails(1, "normbake run jobs.yaml"), HasSubstr("jobs.yaml:1:31: 'in/*.png' matches no input"));
}

TEST_F(Nightly, TheReportIsWrittenOnFailureToo) {
  write_text("in/c \"quoted\"\xff.tif", "junk");
  (void)fails(1, "normbake run jobs.yaml --report r.json");
  EXPECT_EQ(
      ok("jq -c '[.report_version, .succeeded, .summary.built, .summary.failed], (.bakes[0] | del(.seconds, .bytes))' "
         "r.json"),
      "[1,false,2,1]\n"
      R"({"index":0,"kernel":"planar","inputs":["in/a.tif"],"outputs":["out/a.png"],"part":null,"is_join":false,"status":"built","reason":"out/a.png is missing",)"
      R"("error":null,"warning":null,"scale":"amplitude 1% = 0.24, pixel size 1 x 1","pixels":576,"written":["out/a.png"]})"
      "\n");
  EXPECT_EQ(ok("jq .bakes[0].bytes r.json"), fmt::format("{}\n", std::filesystem::file_size("out/a.png")));
  EXPECT_THAT(ok("jq -r .bakes[2].error r.json"), HasSubstr("in/c \"quoted\""));

  write_job("blurr: 1");
  (void)fails(2, "normbake run jobs.yaml --report r.json");
  EXPECT_THAT(ok("jq -r .errors[0] r.json"), HasSubstr("did you mean 'blur'?"));
  EXPECT_THAT(fails(2, "normbake run jobs.yaml --report jobs.yaml"), HasSubstr("is no report"));
}

TEST_F(Nightly, ShardsTogetherEqualOneRun) {
  write_heights("big.tif", 3, {200, 150});
  write_text("jobs.yaml",
             "defaults: {kernel: planar}\njobs:\n  - {input: 'in/*.tif', outputs: 'out/{stem}.png'}\n"
             "  - {input: big.tif, tile_size: 50, blur: 1, outputs: 'out/{x}_{y}.png'}\n");
  ok("normbake run jobs.yaml; mv out single; rm -r .jobs.yaml.normbake\n"
     "for k in 1 2 3; do normbake run jobs.yaml --shard $k/3 --report r$k.json & done; wait\n"
     "diff -r out single; normbake merge r3.json r1.json r2.json -o all.json");
  EXPECT_EQ(ok("jq -c '[.shards, .summary.built, .succeeded, [.bakes[].index] == [range(14)]]' all.json"),
            "[[1,2,3],14,true,true]\n");
  EXPECT_EQ(ok("jq '[.bakes[].pixels] | add' r[123].json | sort"), "10000\n10576\n10576\n");
  EXPECT_THAT(built(), IsEmpty()) << "the shards share one state";
  EXPECT_THAT(fails(1, "normbake merge r1.json r2.json -o all.json"), HasSubstr("only 2 of 3 shards"));
  EXPECT_THAT(fails(1, "normbake merge r1.json r1.json r2.json r3.json -o all.json"), HasSubstr("repeats a shard"));
  EXPECT_THAT(fails(2, "normbake run jobs.yaml --shard 0/3"), HasSubstr("K from 1"));
}

TEST(Shards, AreBalancedByWeightAndKeepEqualTasksInRuns) {
  EXPECT_THAT(balance_shards(std::vector<int64_t>{5, 5, 5, 5, 5, 5}, 3), ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_THAT(balance_shards(std::vector<int64_t>{10, 100, 40, 45}, 2), ElementsAre(1, 0, 1, 1));
  EXPECT_THAT(balance_shards(std::vector<int64_t>{0, 0}, 1000), ElementsAre(0, 1));
}

}  // namespace
}  // namespace normbake::test
