// Captures, alternatives and `exclude`.
#include "normbake/job.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Patterns : public Workspace {
 protected:
  static void add(const std::vector<std::string>& paths) {
    unsigned seed = 0;
    for (const std::string& path : paths) {
      write_image("../heights.png", noise_image({8, 8}, ++seed));
      write_text(path, read_text("../heights.png"));
    }
  }

  /// The outputs that a job would make, and its errors.
  static std::vector<std::string> outputs_of(const std::string& input, const std::string& output,
                                             const std::vector<std::string>& exclude = {}) {
    const JobSpec job{.kernel = "planar", .inputs = {input}, .outputs = {{output}}, .exclude = exclude};
    std::vector<std::string> found;
    try {
      for (const BakeResult& bake : run_job(job, {.dry_run = true}).bakes)
        found.push_back(bake.error.empty() ? bake.outputs[0].string() : bake.error);
    } catch (const Error& error) {
      found.emplace_back(error.what());
    }
    return found;
  }
};

TEST_F(Patterns, ACaptureCarriesTheFilesOwnLettersToTheOutput) {
  add({"in/T_Rock_H.png", "in/t_old_Wood_h.PNG", "in/T_Rock_C.png"});
  EXPECT_THAT(outputs_of("in/T_{name}_H.png", "T_{Name}_N.png"), ElementsAre("T_Rock_N.png", "T_old_Wood_N.png"));
  EXPECT_THAT(outputs_of("{set}/t_{name}_{kind}.png", "{kind}/{set}_{name}.png"),
              ElementsAre("C/in_Rock.png", "H/in_Rock.png", "h/in_old_Wood.png"));
  EXPECT_THAT(outputs_of("in/*_{name}_h*.png", "{name}.png"), ElementsAre("Rock.png", "old_Wood.png"));
}

TEST_F(Patterns, ACaptureEndsBetweenCharactersAndStaysInItsFolder) {
  add({"a/fuß.png", "b/T_.._H.png"});
  EXPECT_THAT(outputs_of("a/{name}?.png", "{name}.tif"), ElementsAre("fu.tif"));
  EXPECT_THAT(outputs_of("b/T_{name}_H.png", "out/{name}/n.png"), ElementsAre(HasSubstr("would lead out")));
}

TEST_F(Patterns, TheSameCaptureTwiceIsTheSameText) {
  add({"Rock/rock_h.png", "Rock/moss_h.png", "red_brick_4k_v2/red_brick_h.png", "a_b-a_b.png", "a-b.png"});
  EXPECT_THAT(outputs_of("{name}/{name}_h.png", "{name}.tif"), ElementsAre("Rock.tif"));
  EXPECT_THAT(outputs_of("{name}_*/{name}_h.png", "{name}.tif"), ElementsAre("red_brick.tif"));
  EXPECT_THAT(outputs_of("{name}-{name}.png", "{name}.tif"), ElementsAre("a_b.tif"));
}

TEST_F(Patterns, AWordThatNoOutputUsesIsPlainText) {
  add({"{draft}/a.png", "final/b.png"});
  EXPECT_THAT(outputs_of("{draft}/*.png", "{stem}.tif"), ElementsAre("a.tif"));
  for (const char* input : {"final/{name}.png", "*/{name}.png"})
    EXPECT_THAT(outputs_of(input, "{stem}.tif"), ElementsAre(HasSubstr("no output uses {name}")));
}

TEST_F(Patterns, EveryInputNeedsTheCapturesOfTheOutputs) {
  add({"a_h.png"});
  EXPECT_THAT(fails(2, "normbake planar '{name}_h.png' 'more/*.png' -o '{name}.tif'"),
              HasSubstr("'more/*.png' has no {name}"));
  EXPECT_THAT(outputs_of("{name}_h.png", "{nmae}.tif"), ElementsAre(HasSubstr("unknown placeholder {nmae}")));
  EXPECT_THAT(outputs_of("{{name}_h,b}.png", "{name}.tif"), ElementsAre(HasSubstr("'b.png' lacks {name}")));
}

TEST_F(Patterns, EachNameIsATileSetOfItsOwn) {
  add({"isle_x0_y0.png", "Isle_x1_y0.png", "reef2_x0_y0.png", "reef2_x1_y0.png"});
  ok("normbake planar '{name}_x{x}_y{y}.png' -o 'out/{name}.tif' -o 'out/{name}_{x}_{y}.tif'\n"
     "normbake planar 'reef2_x{x}_y{y}.png' -o reef.tif");
  EXPECT_THAT(files_in("out"),
              ElementsAre("Isle.tif", "Isle_1_0.tif", "isle_0_0.tif", "reef2.tif", "reef2_0_0.tif", "reef2_1_0.tif"));
  EXPECT_EQ(read_image("out/Isle.tif").size.width, 16);
  EXPECT_TRUE(same_pixels("out/reef2.tif", "reef.tif"));
  add({"run/hill12_3.png"});
  EXPECT_THAT(outputs_of("run/{name}{x}_{y}.png", "{name}-{x}.tif"), ElementsAre("hill-12.tif"));
}

TEST_F(Patterns, InAMosaicACaptureNamesATileOrBeforeAWildcardAMosaic) {
  add({"alps/a_dem.png", "alps/b_dem.png", "jura/c_dem.png"});
  write_text("alps/a_dem.pgw", "1\n0\n0\n-1\n100.5\n100.5\n");
  write_text("alps/b_dem.pgw", "1\n0\n0\n-1\n108.5\n100.5\n");
  write_text("jura/c_dem.pgw", "1\n0\n0\n-1\n116.5\n100.5\n");
  ok("bake() { normbake planar \"$1\" -o \"$2\" --mosaic --amplitude 5; }\n"
     "bake '*/{tile}_dem.png' 'out/{tile}.png'; bake '*/*_dem.png' 'out/{stem}.png'\n"
     "bake '{region}/*_dem.png' 'out/{region}.png'");
  EXPECT_TRUE(same_pixels("out/b.png", "out/b_dem.png"));
  EXPECT_EQ(read_image("out/alps.png").size.width, 16);
  EXPECT_EQ(read_image("out/jura.png").size.width, 8);
  EXPECT_THAT(shell("normbake planar 'alps/{tile}_*.png' -o '{tile}.png' --mosaic --amplitude 5").err,
              HasSubstr("every file alone"));
}

TEST_F(Patterns, AlternativesMayNestBeEmptyAndSpanFolders) {
  add({"walls/a.png", "walls/b.TGA", "walls/c.bmp", "floors/old/d_h.png", "sky/e.png"});
  EXPECT_THAT(outputs_of("walls/{name}.{tga, png}", "{name}.tif"), ElementsAre("a.tif", "b.tif"));
  EXPECT_THAT(outputs_of("{walls,floors/old}/?{,_h}.{png,{bmp,png}}", "{dir}/{stem}.tif"),
              ElementsAre("floors/old/d_h.tif", "walls/a.tif", "walls/c.tif"));
  EXPECT_THAT(outputs_of("sky/e.{png,tga}", "e.tif"), ElementsAre("e.tif"));
  EXPECT_THAT(outputs_of("sky/e.png", "e.{png,tga}"), ElementsAre(HasSubstr("alternatives belong in inputs")));
  std::string endless;
  for (int i = 0; i < 60; ++i) endless += "{a,b}";
  EXPECT_THAT(outputs_of(endless, "e.tif"), ElementsAre(HasSubstr("1024 alternatives")));
}

TEST_F(Patterns, NamesThatReallyHaveTheBracesComeFirst) {
  add({"in/{a,b}/real.png", "in/a/other.png"});
  for (const char* input : {"in/{a,b}/*.png", "*/{a,b}/*.png", "in/{A,B}/real.png", "in/{a,b}/*.{png,tga}"})
    EXPECT_THAT(outputs_of(input, "{stem}.tif"), ElementsAre("real.tif")) << input;
}

TEST_F(Patterns, CapturesPassOverOwnOutputs) {
  add({"rock.png"});
  for (int run = 0; run < 2; ++run) ok("normbake planar '{name}.{png,tga}' -o '{name}_normal.png'");
  EXPECT_THAT(files_in("."), ElementsAre("rock.png", "rock_normal.png"));
}

TEST_F(Patterns, ExcludeGoesByTheNameOrWithASlashByThePath) {
  add({"in/a.png", "in/b_OLD.png", "in/wip/c.png", "in/wip/deep/d.png"});
  const auto without = [](const std::string& glob) { return outputs_of("in/**/*.png", "{stem}.tif", {glob}); };
  EXPECT_THAT(without("*_old.*"), ElementsAre("a.tif", "c.tif", "d.tif"));
  EXPECT_THAT(without("{a,[c-d]}.png"), ElementsAre("b_OLD.tif"));
  EXPECT_THAT(without("in/wip/*"), ElementsAre("a.tif", "b_OLD.tif", "d.tif"));
  const std::string absolute = std::filesystem::current_path() / "in/wip/";
  for (const std::string& glob : {std::string("**/wip/**"), std::string("in\\WIP\\"), std::string("../work/./in/wip/"),
                                  std::string("wip"), std::string("in/wip"), absolute})
    EXPECT_THAT(without(glob), ElementsAre("a.tif", "b_OLD.tif")) << glob;
  for (const char* glob : {"wip/*", "a", "**/work/**"}) EXPECT_EQ(without(glob).size(), 4) << glob;
  EXPECT_THAT(without("{name}_old.png"), ElementsAre("a.tif", "c.tif", "d.tif"));
  EXPECT_THAT(without("*"), IsEmpty());
}

TEST_F(Patterns, ExcludeTakesBracketsAsANameHasThem) {
  add({"a[1].png", "a1.png"});
  EXPECT_THAT(outputs_of("*.png", "{stem}.tif", {"a[1].png"}), ElementsAre("a1.tif"));
}

TEST_F(Patterns, TheCommandExcludesToo) {
  add({"a.png", "b.png", "c.png"});
  ok("normbake planar --exclude a.png *.png --exclude 'c*' -o 'out/{stem}.png'");
  EXPECT_THAT(files_in("out"), ElementsAre("b.png"));
  EXPECT_THAT(shell("normbake planar a.png --exclude '*' -o n.png").err, HasSubstr("leaves this job no input"));
}

}  // namespace
}  // namespace normbake::test
