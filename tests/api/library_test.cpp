#include "normbake/planar.h"
#include "normbake/run.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using Library = Workspace;

TEST_F(Library, AParallelBakeEqualsASerialOne) {
  const Field heights = Field::noise({90, 900}, 1, 0.01);
  const auto kernel = planar_kernel(heights.size, {.stencil = {Operator::sobel, {{2, 1}}}});
  std::vector<Normal> normals(heights.values.size());
  bake_in_parallel(*kernel, heights.view(), {normals.data(), heights.size});
  EXPECT_TRUE(normals == bake(*kernel, heights.view()));
}

TEST_F(Library, ProgressRisesToOneAndCountsEveryPixel) {
  std::vector<Progress> seen;
  const RunResult result =
      run_job_text("defaults: {kernel: sphere}\njobs: [{size: 700, outputs: a.png}, {size: 300, outputs: b.png}]", ".",
                   {.on_progress = [&](const Progress& progress) { seen.push_back(progress); }});
  EXPECT_TRUE(result.succeeded());
  EXPECT_TRUE(std::is_sorted(seen.begin(), seen.end(),
                             [](const Progress& a, const Progress& b) { return a.fraction < b.fraction; }));
  EXPECT_GT(seen.size(), 4);
  EXPECT_EQ(seen.back().fraction, 1);
  EXPECT_EQ(seen.back().pixels, 700 * 700 + 300 * 300);
}

TEST_F(Library, FailuresAreResultsAndNothingIsPrinted) {
  write_image("good.png", noise_image({99, 99}));
  ok("convert good.png -interlace PNG a.png; convert good.png b.jpg; convert good.png c.exr; gdal_translate -q -a_ullr "
     "0 9 9 0 good.png d.tif\n"
     "gdal_translate -q good.png e.tif; truncate -s 2000 a.png b.jpg c.exr d.tif e.tif");
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const RunResult result = run_job_text("jobs: {kernel: planar, input: '*', outputs: 'out/{stem}.png'}", ".");
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(result.count(BakeResult::Status::failed), 5);
  EXPECT_EQ(result.count(BakeResult::Status::built), 1);
}

TEST_F(Library, ABadJobThrowsWithItsPlace) {
  try {
    run_job_text("jobs:\n  - kernel: cube\n", ".");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.place().line, 2);
    EXPECT_EQ(error.place().column, 5);
  }
}

}  // namespace
}  // namespace normbake::test
