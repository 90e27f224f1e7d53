#include "normbake/image.h"
#include "normbake/inspect.h"
#include "normbake/job.h"
#include "normbake/options.h"
#include "normbake/planar.h"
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

TEST_F(Library, ATypedJobGivesTheFilesOfTheCommand) {
  write_image("in.png", noise_image({40, 30}));
  const JobSpec job{.kernel = "planar",
                    .inputs = {"in.png"},
                    .outputs = {{"typed.png"}, {"typed.tif", {{"depth", 8}, {"mips", true}}}},
                    .options = {{"amplitude", 0.1 + 0.2}, {"edge", "wrap"}, {"pixel_size", std::vector{2.0, 3.5}}}};
  ASSERT_TRUE(run_job(job).succeeded());
  const std::string command = "normbake planar in.png --amplitude 0.30000000000000004 --edge wrap --pixel-size 2,3.5";
  ok(command + " -o flags.png");
  ok(command + " -o flags.tif --depth 8 --mips");
  EXPECT_EQ(read_text("typed.png"), read_text("flags.png"));
  EXPECT_EQ(read_text("typed.tif"), read_text("flags.tif"));
}

TEST_F(Library, ABadTypedJobNamesEachFaultAsItWasSpelled) {
  try {
    run_job({.kernel = "sphere", .outputs = {{"a.png"}}, .options = {{"size", -1}, {"--radius", "big"}, {"blur", 2}}});
    FAIL();
  } catch (const Error& error) {
    EXPECT_THAT(messages_of(error),
                testing::UnorderedElementsAre(HasSubstr("'size' cannot be '-1'"), HasSubstr("--radius cannot be 'big'"),
                                              HasSubstr("unknown key 'blur'")));
  }
}

template <class T>
std::string as_text(const std::vector<T>& samples) {
  return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(T)};
}

TEST_F(Library, AnImageInMemoryGivesTheSamplesOfAFile) {
  const Size size{70, 300};
  std::vector<uint16_t> codes;
  for (const float value : Field::noise(size, 3, 0).values)
    codes.push_back(static_cast<uint16_t>(std::abs(value) * 999));
  write_text("in.r16", as_text(codes));
  ok("normbake planar in.r16 --raw-size 70x300 --raw-type u16le --edge wrap --flip-y --alpha height -o out.tif");
  ok("gdal_translate -q -of ENVI -co INTERLEAVE=BIP out.tif out.bip");

  const BakedImage baked =
      bake_image("planar", {size, 1, codes}, {{"edge", "wrap"}, {"flip_y", true}, {"alpha", "height"}});
  EXPECT_EQ(baked.size, size);
  EXPECT_EQ(baked.channels, 4);
  EXPECT_THAT(baked.scale, HasSubstr("amplitude 1%"));
  EXPECT_TRUE(as_text(std::get<std::vector<uint16_t>>(baked.samples)) == read_text("out.bip"));
}

TEST_F(Library, AnImageInMemoryIsChecked) {
  const std::vector<float> heights{0, 100, 200, 0, 100, 200};
  const auto refusal = [](const ImageView& view, const Options& options) {
    try {
      return bake_image("planar", view, options).scale;
    } catch (const Error& error) {
      return std::string(error.what());
    }
  };
  EXPECT_THAT(refusal({{3, 3}, 1, heights}, {}), HasSubstr("6 samples are not 3x3 pixels"));
  EXPECT_THAT(refusal({{3, 2}, 1, heights}, {}), HasSubstr("elevation rather than a texture"));
  EXPECT_THAT(refusal({{3, 2}, 1, heights}, {{"mips", true}}), HasSubstr("no mip levels"));
  EXPECT_THAT(refusal({}, {}), HasSubstr("no 'input'"));
  EXPECT_THAT(refusal({}, {{"input", "a.png"}}), HasSubstr("'input' is no option"));
  EXPECT_THAT(refusal({{3, 2}, 1, heights}, {{"pixel_size", 1}, {"--pixel-size", 2}}), HasSubstr("given twice"));

  const BakedImage ball = bake_image("sphere", {}, {{"size", 3}, {"depth", "float"}, {"range", "signed"}});
  EXPECT_EQ(std::get<std::vector<float>>(ball.samples).at(4 * 4 + 2), 1) << "Z in the middle";
}

TEST_F(Library, EveryListedWordIsAccepted) {
  write_image("in.png", noise_image({16, 16}));
  for (const KernelInfo& kernel : kernels()) {
    for (const OptionInfo& option : kernel.options) {
      if (option.group != "Kernel") continue;
      for (const std::string& word : option.words) {
        JobSpec job{.kernel = kernel.name, .inputs = {"in.png"}, .outputs = {{"out.png"}}};
        job.options[option.name] = word;
        EXPECT_NO_THROW(run_job(job, {.dry_run = true})) << kernel.name << " " << option.name << " " << word;
      }
    }
  }
}

TEST_F(Library, MapsAreInspectedWithoutTheCommand) {
  write_image("in.png", noise_image({64, 48}));
  ok("normbake planar in.png --blur 2 --amplitude 20 -o gl.png");
  ok("normbake planar in.png --blur 2 --amplitude 20 -o dx.png --convention directx");
  const Findings findings = check_normal_map("dx.png");
  EXPECT_EQ(findings.size, (Size{64, 48}));
  EXPECT_EQ(findings.convention, Convention::directx);
  EXPECT_EQ(findings.recorded_convention, Convention::directx);
  EXPECT_EQ(compare_normal_maps("gl.png", "gl.png").largest, 0);
  EXPECT_TRUE(compare_normal_maps("gl.png", "dx.png").records_differ);
  EXPECT_EQ(preview_normal_map("gl.png", {.path = "lit.png", .longest_side = 32}), (Size{32, 24}));
  EXPECT_THROW(preview_normal_map("gl.png", {.path = "gl.png"}), Error);
  EXPECT_THROW(check_reading_options({{"radius", 1}, {"pixel_size", "banana"}}), Error);
  EXPECT_THAT(describe_input("in.png", {{"amplitude", 7}}),
              testing::Contains(testing::Pair("scale", HasSubstr("amplitude 7"))));
}

}  // namespace
}  // namespace normbake::test
