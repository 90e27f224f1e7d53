// What `run` has for build systems, tried with Make and Ninja themselves.
#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "normbake/depfile.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

class RunFlags : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    for (const char* name : {"in/a_h.png", "in/b_h.png", "in/sub/c_h.png"}) write_heights(name, 1);
    write_job("['out/{name}.png', 'out/{name}.tga']");
  }

  static void write_heights(const std::string& name, unsigned seed) {
    write_image("../heights.png", noise_image({8, 8}, seed));
    write_text(name, read_text("../heights.png"));
  }

  static void write_job(const std::string& outputs) {
    write_text("j.yaml", "jobs: {kernel: planar, input: '**/{name}_h.png', outputs: " + outputs + "}");
  }

  /// Lets the file system's clock move on.
  static void tick() { std::this_thread::sleep_for(std::chrono::milliseconds(15)); }
};

TEST_F(RunFlags, TheLogAndTheReportNameWhatWasWritten) {
  ok("normbake run j.yaml; rm out/b.tga");
  EXPECT_THAT(ok("normbake run j.yaml --dry-run"), StartsWith("would build in/b_h.png -> out/b.tga: "));
  const std::string log = ok("normbake run j.yaml --report r.json");
  EXPECT_THAT(log, AllOf(StartsWith("built in/b_h.png -> out/b.tga ("),
                         HasSubstr(fmt::format("; {} B,", std::filesystem::file_size("out/b.tga")))));
  EXPECT_EQ(ok("jq -c '[.bakes[].written], .bakes[1].outputs' r.json"),
            "[[],[\"out/b.tga\"],[]]\n[\"out/b.png\",\"out/b.tga\"]\n");
}

TEST_F(RunFlags, AReportOnStandardOutputIsAllThatIsThere) {
  const Outcome outcome = shell("normbake run j.yaml --report - | jq .summary.built");
  EXPECT_EQ(outcome.out, "3\n");
  EXPECT_THAT(outcome.err, HasSubstr("3 built"));
  EXPECT_THAT(shell("normbake run gone.yaml --report - | jq -r '.errors[]'").out, StartsWith("gone.yaml: cannot open"));
  EXPECT_FALSE(std::filesystem::exists("-"));
}

TEST_F(RunFlags, CheckFailsWhileARunWouldChangeAFile) {
  EXPECT_EQ(shell("normbake run j.yaml --check").status, 1);
  EXPECT_THAT(files_in("out"), IsEmpty());
  ok("normbake run j.yaml; normbake run j.yaml --check; rm in/a_h.png; normbake run j.yaml --check");
  EXPECT_EQ(shell("normbake run j.yaml --check --prune").status, 1);
  EXPECT_EQ(files_in("out").size(), 6);
}

TEST_F(RunFlags, OnlyBuildsWhatReadsAMatchAndKeepsTheRest) {
  ok("normbake run j.yaml --only 'A_*' --only in/sub/");
  EXPECT_THAT(files_in("out"), ElementsAre("a.png", "a.tga", "c.png", "c.tga"));
  ok("normbake run j.yaml; rm in/sub/c_h.png; cd in; normbake run ../j.yaml --only ./a_h.png --prune");
  EXPECT_THAT(files_in("out"), ElementsAre("a.png", "a.tga", "b.png", "b.tga"));
  EXPECT_THAT(ok("normbake run j.yaml"), StartsWith("2 up to date"));
}

TEST_F(RunFlags, OnlyThatMatchesNothingDoesNothing) {
  ok("normbake run j.yaml; rm in/a_h.png");
  EXPECT_THAT(fails(2, "normbake run j.yaml --only 'b*' --only 'a*' --prune"),
              HasSubstr("--only 'a*' matches no input"));
  EXPECT_EQ(files_in("out").size(), 6);
}

TEST_F(RunFlags, OnlyTakesATilesNeighboursAndMergesAcrossShards) {
  for (int x = 0; x < 4; ++x) write_heights(fmt::format("t/{}_0.png", x), x);
  write_text("j.yaml", "jobs: {kernel: planar, input: 't/{x}_{y}.png', outputs: 'out/{x}.png'}");
  ok("for k in 1 2; do normbake run j.yaml --only 0_0.png --shard $k/2 --report $k.json; done\n"
     "normbake merge 1.json 2.json -o all.json");
  EXPECT_THAT(files_in("out"), ElementsAre("0.png", "1.png"));
  EXPECT_EQ(ok("jq .bakes_left_out all.json"), "2\n");
}

TEST_F(RunFlags, ADepfileReplacesNothingElse) {
  EXPECT_THAT(fails(2, "normbake run j.yaml --depfile r.d"), HasSubstr("needs --report FILE"));
  EXPECT_THAT(fails(2, "normbake run j.yaml --report r.json --depfile j.yaml"), HasSubstr("is no depfile"));
  EXPECT_THAT(fails(2, "normbake run j.yaml --report r.json --depfile ./r.json"), HasSubstr("is the report too"));
  EXPECT_THAT(fails(2, "normbake run j.yaml --report 'a;b' --depfile r.d"), HasSubstr("cannot hold this path"));
}

TEST_F(RunFlags, AChangeDuringTheRunLeavesTheRuleUnsatisfied) {
  const auto rule_after = [](const std::function<void()>& change) {
    Depfile depfile("r.d", "r.json");
    RunOptions options;
    options.on_read = [&](const std::filesystem::path& path) { depfile.add_read(path); };
    options.on_bake = [&](const BakeResult& bake) { depfile.add(bake); };
    const RunResult result = run_job_file("j.yaml", options);
    tick();
    change();
    write_text("r.json", "{}");
    depfile.finish(result);
    return read_text("r.d");
  };
  EXPECT_THAT(rule_after([] {}), HasSubstr("in/a_h.png"));
  EXPECT_THAT(rule_after([] { write_heights("in/a_h.png", 2); }), HasSubstr("unfinished"));
  EXPECT_THAT(rule_after([] { write_heights("in/sub/d_h.png", 2); }), HasSubstr("unfinished"));
}

/// The outputs, the report, the depfile and the state all land in folders that the job lists.
class BuildSystem : public RunFlags, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    RunFlags::SetUp();
    write_job("'{dir}/{name}_n.png'");
    const std::string command = "normbake run j.yaml --prune --report 'my report.json' --depfile report.d";
    write_text("Makefile", fmt::format("my\\ report.json:\n\t{}\n-include report.d\n", command));
    write_text("build.ninja", fmt::format("builddir = .ninja\nrule bake\n  command = {}\n  depfile = report.d\n"
                                          "  restat = 1\nbuild my$ report.json: bake\n",
                                          command));
  }

  /// Builds, and expects a second build to run nothing.
  static std::string build() {
    std::string log = ok(GetParam());
    EXPECT_THAT(ok(GetParam()), Not(HasSubstr("normbake run")));
    tick();
    return log;
  }
};

TEST_P(BuildSystem, RebuildsWhatIsEditedAddedOrRemoved) {
  EXPECT_THAT(build(), HasSubstr("3 built"));
  write_heights("in/a_h.png", 2);
  EXPECT_THAT(build(), HasSubstr("1 built, 2 up to date"));
  write_heights("in/sub/new/d_h.png", 1);
  EXPECT_THAT(build(), HasSubstr("built in/sub/new/d_h.png"));
  ok("rm in/b_h.png");
  EXPECT_THAT(build(), HasSubstr("deleted in/b_n.png"));
  ok("rm -r in/sub");
  EXPECT_THAT(build(), HasSubstr("1 up to date"));
}

TEST_P(BuildSystem, WatchesIncludesAndSideFiles) {
  write_text("../base.yaml", "defaults: {amplitude: 1}");
  write_text("../studio.yaml", "include: base.yaml");
  ok("printf '\\ninclude: ../studio.yaml' >>j.yaml");
  write_text("in/a_h.pgw", "2\n0\n0\n-2\n1000\n1000\n");
  EXPECT_THAT(build(), HasSubstr("3 built"));
  write_text("../base.yaml", "defaults: {amplitude: 2}");
  EXPECT_THAT(build(), HasSubstr("3 built"));
  write_text("in/a_h.pgw", "3\n0\n0\n-3\n1000\n1000\n");
  EXPECT_THAT(build(), HasSubstr("1 built"));
}

TEST_P(BuildSystem, TriesAgainAfterAFailure) {
  EXPECT_THAT(build(), HasSubstr("3 built"));
  write_text("in/a_h.png", "no image");
  for (int attempt = 0; attempt < 2; ++attempt) EXPECT_NE(shell(GetParam()).status, 0);
  write_heights("in/a_h.png", 2);
  EXPECT_THAT(build(), HasSubstr("1 built"));
}

TEST_P(BuildSystem, TakesAnyName) {
  const std::vector<std::string> names{"a b",   "#1",    "$(shell touch x)", "c:d",  "e\\f", "g\\ h", "50%",
                                       "k=v",   "m;n|o", "Bob's & \"Al's\"", "p[1]", "p1",   "q*?",   "old (2)/r",
                                       "s (1)", "~t",    "u\nv\tw",          "größe"};
  for (const std::string& name : names) write_heights(name + "_h.png", 1);
  EXPECT_THAT(build(), HasSubstr("21 built"));
  for (const std::string& name : names) {
    write_heights(name + "_h.png", 2);
    EXPECT_THAT(build(), HasSubstr("1 built, 20 up to date")) << name;
  }
  ok("rm -r *_h.png old*");
  EXPECT_THAT(build(), HasSubstr("3 up to date"));
  EXPECT_THAT(files_in("report.d.links"), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, BuildSystem, testing::Values("make", "ninja"),
                         [](const auto& each) { return std::string(each.param); });

}  // namespace
}  // namespace normbake::test
