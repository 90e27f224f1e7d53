#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using Help = Workspace;

TEST_F(Help, TheCommandIsTheFlag) {
  EXPECT_EQ(ok("normbake help"), ok("normbake --help"));
  EXPECT_EQ(ok("normbake help planar"), ok("normbake planar -h"));
  EXPECT_THAT(fails(2, "normbake help plannar"), HasSubstr("did you mean 'planar'?"));
}

TEST_F(Help, CommonOptionsComeFirstAndInFull) {
  const std::string brief = ok("normbake planar --help");
  EXPECT_LT(brief.find("\n  --convention"), brief.find("\n  --channel"));
  EXPECT_THAT(brief, AllOf(HasSubstr("unreal"), HasSubstr("--raw-type"), Not(HasSubstr("u16le"))));
  EXPECT_THAT(ok("normbake planar --help-all"), HasSubstr("u16le"));
}

TEST_F(Help, OneOptionCanBeAskedFor) {
  EXPECT_THAT(ok("normbake help planar raw_type"), AllOf(HasSubstr("u16le"), Not(HasSubstr("--edge"))));
  EXPECT_THAT(fails(2, "normbake help planar egde"), HasSubstr("did you mean '--edge'?"));
}

}  // namespace
}  // namespace normbake::test
