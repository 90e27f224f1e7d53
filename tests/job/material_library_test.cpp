// `overrides` and `include`.
#include <fmt/core.h>

#include "normbake/job.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

class MaterialLibrary : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    for (const char* name : {"in/moss_h.png", "in/rock_h.png", "in/walls/brick_h.png"})
      write_image(name, noise_image({8, 8}));
  }

  /// `more` starts on line 5.
  static void write_job(const std::string& more, const std::string& outputs = "'out/{name}.png'") {
    write_text("j.yaml", fmt::format("jobs:\n  kernel: planar\n  input: in/**/{{name}}_h.png\n  outputs: {}\n{}\n",
                                     outputs, more));
  }

  /// The names of the files that a run writes.
  static std::vector<std::string> written() {
    std::vector<std::string> names;
    for (const BakeResult& bake : run_job_file("j.yaml").bakes) {
      EXPECT_EQ(bake.error, "");
      for (const std::filesystem::path& path : bake.written) names.push_back(path.filename());
    }
    return names;
  }

  static std::vector<std::string> errors() {
    try {
      run_job_file("j.yaml");
    } catch (const Error& error) {
      EXPECT_THAT(files_in("out"), IsEmpty());
      return messages_of(error);
    }
    return {};
  }

  /// All the heights are the same.
  static testing::AssertionResult is_baked_with(const std::string& path, const Options& options) {
    run_job({.kernel = "planar", .inputs = {"in/moss_h.png"}, .outputs = {{"../plain.png"}}, .options = options});
    return same_pixels(path, "../plain.png");
  }
};

TEST_F(MaterialLibrary, OverridesAddUpAndTheLastMatchWins) {
  write_job(R"(  amplitude: 1
  overrides:
    - {match: [ROCK_*, in/walls/], amplitude: 2, edge: wrap}
    - {match: 'b*', amplitude: 3})");
  EXPECT_THAT(written(), ElementsAre("moss.png", "rock.png", "brick.png"));
  EXPECT_TRUE(is_baked_with("out/moss.png", {{"amplitude", 1}}));
  EXPECT_TRUE(is_baked_with("out/rock.png", {{"amplitude", 2}, {"edge", "wrap"}}));
  EXPECT_TRUE(is_baked_with("out/brick.png", {{"amplitude", 3}, {"edge", "wrap"}}));
}

TEST_F(MaterialLibrary, AnOverrideWinsOverTheJobButNotOverAnOutput) {
  write_job(R"(  blur: 1
  amplitude: 1
  overrides: {match: 'rock*', convention: directx, detail: '0:1,2:1'}
defaults:
  overrides: {match: '*', amplitude: 4, blur: 2, threshold: 0.1, mips: true})",
            "['out/{name}.png', {path: 'out/{name}_gl.png', convention: opengl}]");
  EXPECT_EQ(written().size(), 6);
  EXPECT_TRUE(is_baked_with("out/moss.png", {{"amplitude", 4}, {"blur", 2}}));
  EXPECT_TRUE(is_baked_with("out/rock.png", {{"amplitude", 4}, {"detail", "0:1,2:1"}, {"convention", "directx"}}));
  EXPECT_TRUE(is_baked_with("out/rock_gl.png", {{"amplitude", 4}, {"detail", "0:1,2:1"}}));
}

TEST_F(MaterialLibrary, AnOverrideRebuildsOnlyWhatItChanges) {
  const std::string outputs = "['out/{name}.png', {path: 'out/{name}.tif', depth: 16}]";
  write_job("", outputs);
  EXPECT_EQ(written().size(), 6);
  write_job("  overrides: [{match: 'rock*', amplitude: 2}, {match: 'moss*', operator: sobel}]", outputs);
  EXPECT_THAT(written(), ElementsAre("rock.png", "rock.tif"));
  write_job("  overrides: [{match: 'rock*', amplitude: 2, depth: 8}]", outputs);
  EXPECT_THAT(written(), ElementsAre("rock.png"));
  EXPECT_THAT(written(), IsEmpty());
}

TEST_F(MaterialLibrary, AFaultOfAnOverrideIsReportedAtItsPlaceBeforeAnyWork) {
  const std::vector<std::array<std::string, 2>> cases{
      {"{match: 'rock*', depth: float}", "j.yaml:6:31: out/{name}.png: PNG has no depth 'float'"},
      {"{match: 'rock*', encoding: xy}", "j.yaml:6:31: out/{name}.png: "},
      {"{match: 'rock*', mips: true}", "j.yaml:6:31: no output of this job has mip levels"},
      {"{match: 'rock*', blur: 1, detail: '0:1'}", "j.yaml:6:40: 'detail' stands instead of 'blur'"},
      {"{match: 'none*', blur: -1}", "j.yaml:6:31: 'blur' cannot be"},
      {"{match: 'none*', blurr: 1}", "j.yaml:6:31: unknown key 'blurr' in an override; did you mean 'blur'?"},
      {"{match: 'rock*', mosaic: true}", "j.yaml:6:31: unknown key 'mosaic' in an override; it belongs on"},
      {"{'rock*': {blur: 1}}", "j.yaml:6:14: an override is a map with 'match'"},
      {"{match: [], blur: 1}", "j.yaml:6:15: 'match' is empty"}};
  for (const auto& [text, message] : cases) {
    write_job("  up: y\n  overrides: " + text);
    EXPECT_THAT(errors(), ElementsAre(StartsWith(message))) << text;
  }
  write_job("  overrides: {match: 'rock*', depth: 16}", "{path: 'out/{name}.png', depth: 8}");
  EXPECT_THAT(errors(), ElementsAre(StartsWith("j.yaml:5:31: every output has its own 'depth'")));
}

TEST_F(MaterialLibrary, OverridesThatAgreeOnlyTogetherAreRight) {
  write_job("  overrides: [{match: 'rock*', range: signed}, {match: '*ock*', depth: float}]", "'out/{name}.tif'");
  EXPECT_EQ(written().size(), 3);
}

TEST_F(MaterialLibrary, AnOverrideThatMatchesInNoJobGetsOneWarning) {
  write_text("j.yaml", R"(defaults:
  kernel: planar
  outputs: out/{stem}.png
  overrides: [{match: 'brick*', blur: 1}, {match: rock, blur: 1}]
jobs: [{input: in/*.png}, {input: in/walls/*.png}, {kernel: sphere, size: 4, outputs: ball.png}])");
  EXPECT_THAT(run_job_file("j.yaml").warnings, ElementsAre(StartsWith("j.yaml:4:43: no input matches 'rock'")));
}

TEST_F(MaterialLibrary, AnOverrideTakesATileSetWholeOrNotAtAll) {
  for (const char* name : {"isle_0_0.png", "isle_1_0.png", "reef_0_0.png", "reef_1_0.png"})
    write_image(name, noise_image({8, 8}));
  const auto match = [](const std::string& glob) {
    write_text("j.yaml",
               "jobs: {kernel: planar, input: '{name}_{x}_{y}.png', outputs: 'out/{name}.png',\n"
               "  overrides: {amplitude: 7, match: " +
                   glob + "}}");
  };
  match("reef_1_0.png");
  EXPECT_THAT(errors(),
              ElementsAre(StartsWith("j.yaml:2:14: this override matches reef_1_0.png but not reef_0_0.png")));
  match("reef_*");
  const RunResult result = run_job_file("j.yaml");
  ASSERT_EQ(result.bakes.size(), 2);
  EXPECT_THAT(result.bakes[0].scale, HasSubstr("amplitude 1%"));
  EXPECT_THAT(result.bakes[1].scale, HasSubstr("amplitude 7"));
}

TEST_F(MaterialLibrary, OnlyAJobsOwnOverrideMirrorsAPlanet) {
  write_image("moon.png", noise_image({16, 8}));
  const std::string job = "jobs: {kernel: spherical, input: moon.png, outputs: n.png";
  write_text("j.yaml", job + "}");
  EXPECT_THAT(written(), ElementsAre("n.png"));
  write_text("j.yaml", job + "}\ndefaults: {overrides: {match: '*', convention: directx}}");
  EXPECT_THAT(written(), IsEmpty());
  write_text("j.yaml", job + ", overrides: {match: '*', convention: directx}}");
  EXPECT_THAT(written(), ElementsAre("n.png"));
}

TEST_F(MaterialLibrary, IncludedDefaultsApplyFirstInOrderAndOnce) {
  write_text("lib/base.yaml", "defaults: {amplitude: 1, blur: 1, edge: wrap, operator: scharr}");
  write_text("lib/soft.yaml", "include: base.yaml\ndefaults: {amplitude: 2, detail: '0:1,2:1'}");
  write_text("lib/pc/dx.json", R"({"include": "..\\Base.yaml", "defaults": {"convention": "directx"}})");
  write_job("include: [lib/soft.yaml, lib/pc/dx.json]\ndefaults: {operator: central}");
  EXPECT_EQ(written().size(), 3);
  EXPECT_TRUE(is_baked_with(
      "out/rock.png",
      {{"amplitude", 2}, {"detail", "0:1,2:1"}, {"edge", "wrap"}, {"operator", "central"}, {"convention", "directx"}}));
}

TEST_F(MaterialLibrary, AnIncludedFilesPathsStartAtItsFolderAndItsEditsRebuild) {
  const std::string shared = R"(defaults:
  input: '**/{name}_h.png'
  outputs: made/{name}.png
  exclude: moss_*
  overrides: {match: walls/*, amplitude: )";
  write_text("in/shared.yaml", shared + "2}");
  write_text("j.yaml", "include: in/shared.yaml\njobs: {kernel: planar, exclude: '*.tga'}");
  EXPECT_THAT(written(), ElementsAre("rock.png", "brick.png"));
  EXPECT_TRUE(is_baked_with("in/made/brick.png", {{"amplitude", 2}}));
  write_text("in/shared.yaml", shared + "3}");
  EXPECT_THAT(written(), ElementsAre("brick.png"));
}

TEST_F(MaterialLibrary, RoughnessUsesCapturesAndStartsAtTheFileThatNamesIt) {
  write_image("lib/Rock_r.png", noise_image({8, 8}, 2));
  write_text("lib/a.yaml", "defaults: {overrides: {match: 'rock*', roughness: 'R{end}_r.png'}}");
  write_text("j.yaml",
             "include: lib/a.yaml\n"
             "jobs: {kernel: planar, input: 'in/?{end}_h.png', map: roughness, outputs: 'out/{stem}.png'}");
  ok("normbake run j.yaml --only '*_r.png' --report r.json --depfile r.d");
  EXPECT_THAT(files_in("out"), ElementsAre("rock_h.png"));
  EXPECT_TRUE(same_pixels("out/rock_h.png", "lib/Rock_r.png", 1.0 / 255));
  EXPECT_THAT(read_text("r.d"), AllOf(HasSubstr("lib/Rock_r.png"), HasSubstr("lib/a.yaml")));
}

TEST_F(MaterialLibrary, AFaultOfAnIncludeIsReportedInItsFile) {
  const std::vector<std::array<std::string, 2>> cases{
      {"defaults: {blur: -1}", "lib/a.yaml:1:12: 'blur' cannot be"},
      {"defaults: {depth: float}", "lib/a.yaml:1:12: out/{name}.png: PNG has no depth"},
      {"defaults: {overrides: {match: 'rock*', depth: float}}", "lib/a.yaml:1:40: out/{name}.png: PNG has no depth"},
      {"blur: 1", "lib/a.yaml:1:1: unknown key 'blur' in an included file"},
      {"defaults: [", "lib/a.yaml:1:"},
      {"include: gone.yaml", "lib/a.yaml:1:10: lib/gone.yaml: cannot open"},
      {"include: ../j.yaml",
       "lib/a.yaml:1:10: the includes go round in a circle: j.yaml -> lib/a.yaml -> lib/../j.yaml"}};
  write_job("include: lib/a.yaml");
  for (const auto& [text, message] : cases) {
    write_text("lib/a.yaml", text);
    EXPECT_THAT(errors(), ElementsAre(StartsWith(message))) << text;
  }
}

TEST_F(MaterialLibrary, AnIncludedFileIsNeitherRunNorOverwritten) {
  write_text("a.json", R"({"jobs": {"kernel": "sphere", "size": 4, "outputs": "ball.png"}})");
  write_text("j.yaml", "include: a.json\njobs: {kernel: centroid, input: in/rock_h.png, outputs: a.json}");
  EXPECT_THAT(errors(), ElementsAre(HasSubstr("is also the job file")));
  write_job("include: a.json");
  const RunResult result = run_job_file("j.yaml");
  EXPECT_EQ(result.bakes.size(), 3);
  EXPECT_THAT(result.warnings, ElementsAre(StartsWith("a.json:1:2: 'include' takes only the defaults")));
}

TEST_F(MaterialLibrary, TheSchemaKnowsTheKeys) {
  ok("normbake schema >schema.json");
  const auto is_valid = [](const std::string& text) {
    write_text("j.json", text);
    return shell("/usr/bin/jsonschema -i j.json schema.json").status == 0;
  };
  EXPECT_TRUE(
      is_valid(R"({"include": ["a"], "defaults": {"exclude": "b", "overrides": [{"match": "c", "blur": 1}]}})"));
  EXPECT_FALSE(is_valid(R"({"defaults": {"overrides": [{"blur": 1}]}})"));
  EXPECT_FALSE(is_valid(R"({"jobs": {"kernel": "planar", "overrides": {"match": "a", "threshold": 0.5}}})"));
}

}  // namespace
}  // namespace normbake::test
