#include "pipeline/job/path_pattern.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;

class LetterCase : public Workspace {
 protected:
  static void make(const std::vector<std::string>& names) {
    for (const std::string& name : names) write_image(name, noise_image({4, 4}));
  }

  static std::vector<std::string> found(const std::string& pattern) {
    std::vector<std::string> paths;
    for (const InputMatch& match : InputPattern({}, pattern).find()) paths.push_back(match.path);
    return paths;
  }
};

TEST_F(LetterCase, GlobsIgnoreItInNamesAndFolders) {
  make({"Art/Rock/Maps/a_H.png", "Art/Sand/maps/B_h.PNG", "Art/Sand/maps/c_h.png", "Art/Old [1]/d.png"});
  EXPECT_THAT(found("art/*/MAPS/[a-b]_h.png"), ElementsAre("Art/Rock/Maps/a_H.png", "Art/Sand/maps/B_h.PNG"));
  EXPECT_THAT(found("ART/**/[!A-B]_H.png"), ElementsAre("Art/Sand/maps/c_h.png"));
  EXPECT_THAT(found("art/old [1]/*.png"), ElementsAre("Art/Old [1]/d.png"));
}

TEST_F(LetterCase, TilesInMixedCaseAreOneSurface) {
  make({"a/h_x0_y0.png", "a/h_x1_y0.png", "B/H_X0_Y0.png", "B/h_X1_y0.png"});
  ok("normbake planar 'a/h_x{x}_y{y}.png' --overlap 0 -o a.png");
  ok("normbake planar 'b/h_x{x}_y{y}.png' --overlap 0 -o b.png");
  EXPECT_TRUE(same_pixels("a.png", "b.png"));
}

TEST_F(LetterCase, TheExactCaseWinsOverItsTwin) {
  make({"in/a_h.png", "in/a_H.png", "in/b_H.png", "IN/c_h.png"});
  EXPECT_THAT(found("in/*_h.png"), ElementsAre("in/a_h.png", "in/b_H.png"));
  EXPECT_THAT(found("in/*.png"), ElementsAre("in/a_H.png", "in/a_h.png", "in/b_H.png"));
  EXPECT_THAT(found("in/a_H.png"), ElementsAre("in/a_H.png"));
}

TEST_F(LetterCase, APlainPathIsFoundInItsOneOtherCase) {
  make({"In/Rock.png", "in/sand.png", "in/SAND.png"});
  const std::string here = std::filesystem::current_path().filename();
  EXPECT_THAT(found("in/rock.PNG"), ElementsAre("In/Rock.png"));
  EXPECT_THAT(found("../" + here + "/in/rock.png"), ElementsAre("../" + here + "/In/Rock.png"));
  EXPECT_THAT(fails(1, "normbake planar in/Sand.png -o n.png"), HasSubstr("could be in/SAND.png or in/sand.png"));
  EXPECT_THAT(fails(1, "normbake planar in/mud.png -o n.png"), HasSubstr("in/mud.png: cannot open"));
  EXPECT_THAT(fails(2, "normbake planar in/rock.png -o In/Rock.png"), HasSubstr("also an input"));
}

}  // namespace
}  // namespace normbake::test
