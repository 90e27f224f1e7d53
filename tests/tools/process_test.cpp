#include <fmt/core.h>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using Process = Workspace;

TEST_F(Process, WithClosedStreamsNoLogLineLandsInAFile) {
  ok("normbake-samples rough 64 64 uint16 0 zip 30 'in/{}.png'");
  write_text("in/bad.png", "junk, so that standard error has a line too");
  write_text("jobs.yaml", "jobs: {kernel: planar, input: 'in/*.png', outputs: 'out/{stem}.png'}");
  (void)fails(1, "normbake run jobs.yaml --threads 4");
  ok("mv out expected");
  for (const char* closed : {">&-", "2>&-", "<&- >&- 2>&-"}) {
    ok("rm -rf out .jobs.yaml.normbake");
    (void)fails(1, fmt::format("normbake run jobs.yaml --threads 4 {}", closed));
    ok("diff -r out expected");
    EXPECT_EQ(shell("grep -r -e 'built in/' -e 'bad.png: ' .jobs.yaml.normbake").out, "") << closed;
  }
  ok("normbake planar in/1.png -o one.png >&-");
}

TEST_F(Process, AReadOnlyOutputIsAnErrorEvenForRoot) {
  write_image("a.png", noise_image({16, 16}));
  ok("normbake planar a.png -o out/a.png");
  const std::string before = read_text("out/a.png");
  ok("chmod a-w out/a.png");
  EXPECT_THAT(fails(1, "normbake planar a.png -o out/b.png -o out/a.png --blur 1"),
              HasSubstr("out/a.png: is read-only; make it writable"));
  EXPECT_EQ(read_text("out/a.png"), before);
  EXPECT_THAT(files_in("out"), testing::ElementsAre("a.png"));
}

}  // namespace
}  // namespace normbake::test
