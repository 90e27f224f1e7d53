#include <fmt/core.h>

#include "normbake/run.h"
#include "pipeline/job/document.h"
#include "pipeline/job/faults.h"
#include "pipeline/job/job.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using JobErrors = Workspace;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using testing::StartsWith;

std::vector<std::string> errors_of(const std::string& text) {
  try {
    (void)read_jobs(*parse_document(text, "j"), {});
  } catch (const Error& error) {
    return messages_of(error);
  }
  return {};
}

std::vector<std::string> errors_of_job(const std::string& kernel, const std::string& keys) {
  return errors_of(fmt::format("jobs: {{kernel: {}, input: a.png, {}}}", kernel, keys));
}

TEST_F(JobErrors, KeysAndValuesOfOtherProgramsLeadToOurs) {
  const std::vector<std::array<std::string, 2>> cases{{"flip_green: true", "'convention: directx'?"},
                                                      {"tileable: true", "'edge: wrap'?"},
                                                      {"z_factor: 2", "'amplitude'?"},
                                                      {"no_data: 0", "'nodata'?"},
                                                      {"bits: 8", "'depth'?"},
                                                      {"convention: ue5", "'unreal'?"},
                                                      {"convention: UE4", "'unreal'?"},
                                                      {"convention: dx", "'directx'?"},
                                                      {"convention: gl", "'opengl'?"},
                                                      {"convention: untiy", "'unity'?"},
                                                      {"depth: 32", "'float'?"},
                                                      {"edge: repeat", "'wrap'?"}};
  for (const auto& [key, meant] : cases)
    EXPECT_THAT(errors_of_job("planar", "outputs: b.png, " + key), ElementsAre(EndsWith("did you mean " + meant)));
}

TEST_F(JobErrors, WhatIsCloseToNothingGetsNoGuess) {
  for (const std::string key :
       {"convention: maya", "convention: 3ds", "up: -y", "up: w", "depth: 12", "raw_type: u32le", "seed: 1"})
    EXPECT_THAT(errors_of_job("planar", "outputs: b.png, " + key), ElementsAre(Not(HasSubstr("did you mean"))));
}

TEST_F(JobErrors, AnOptionThatNothingUsesIsRefusedWhereItIsWritten) {
  const std::vector<std::array<std::string, 2>> cases{
      {"b.csv", "swizzle: 'y,x,z'"},   {"b.csv", "depth: 8"},           {"b.json", "convention: directx"},
      {"b.csv", "compression: small"}, {"b.bmp", "compression: small"}, {"b.png", "mips: true"}};
  for (const auto& [path, option] : cases) {
    SCOPED_TRACE(option);
    const auto refused = ElementsAre(HasSubstr("does nothing; remove it"));
    EXPECT_THAT(errors_of_job("centroid", fmt::format("outputs: [c.tif, {{path: {}, {}}}]", path, option)), refused);
    EXPECT_THAT(errors_of_job("centroid", fmt::format("outputs: {}, {}", path, option)), refused);
    EXPECT_THAT(errors_of_job("centroid", fmt::format("outputs: [c.tif, {}], {}", path, option)), IsEmpty());
    EXPECT_THAT(
        errors_of(fmt::format("defaults: {{{}}}\njobs: {{kernel: centroid, input: a, outputs: {}}}", option, path)),
        IsEmpty());
    EXPECT_THAT(errors_of(fmt::format("x-a: &a {{{}}}\njobs: {{<<: *a, kernel: centroid, input: a, outputs: {}}}",
                                      option, path)),
                IsEmpty());
  }
  EXPECT_THAT(errors_of_job("planar", "outputs: b.bmp, mips: off, compression: none, alpha: none, depth: 8"),
              IsEmpty());
  EXPECT_THAT(fails(2, "normbake centroid a.png -o b.csv --swizzle y,x,z"), HasSubstr("so --swizzle does nothing"));
}

constexpr const char* kManyFaults = R"(jobs:
  - kernel: planar
    outputs: [a.gif, {path: b.jpg, alpha: mask, depth: 16}, c.png, d.png]
    blur: -1
    input: a.png
    input: b.png
  - kernel: plane
    relief: 2
    outputs: e.gif
  - {kernel: sphere, outputs: f.png}
defaults:
  depth: float
  radius: big
)";

TEST_F(JobErrors, AllComeAtOnceInTheFilesOrder) {
  EXPECT_THAT(errors_of(kManyFaults),
              ElementsAre(StartsWith("j:3:15: 'a.gif' names no format"), StartsWith("j:3:36: b.jpg: JPEG has no alpha"),
                          StartsWith("j:3:49: b.jpg: JPEG has no depth"), StartsWith("j:4:5: 'blur' cannot be"),
                          StartsWith("j:6:5: duplicate key 'input'"), StartsWith("j:7:5: unknown kernel 'plane'"),
                          StartsWith("j:8:5: unknown key 'relief'"), StartsWith("j:9:14: 'e.gif' names no format"),
                          StartsWith("j:10:5: a sphere needs 'size'"), StartsWith("j:12:3: c.png: PNG has no depth"),
                          StartsWith("j:13:3: 'radius' cannot be")));
}

TEST_F(JobErrors, EachIsALineAndAnItemOfTheReport) {
  write_text("j", kManyFaults);
  const std::string lines = fails(2, "normbake run j --report report.json");
  EXPECT_EQ(std::ranges::count(lines, '\n'), 11);
  EXPECT_EQ(ok("yq -r '.errors[]' report.json"), lines);
  EXPECT_EQ(ok("yq '.errors | length' report.json"), "11\n");
  try {
    (void)run_job_file("j");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.what() + std::string("\n"), lines);
    EXPECT_EQ(error.place().line, 3);
  }
}

TEST_F(JobErrors, OneFaultIsOneError) {
  for (const char* text :
       {"job: {kernel: sphere, size: 8, outputs: b.png}",
        "default: {kernel: sphere}\njobs: [{size: 8, outputs: b.png}, {size: 8, outputs: c.png}]",
        "defaults: {kernal: sphere}\njobs: [{size: 8, outputs: b.png}, {size: 8, outputs: c.png}]",
        "defaults: {kernel: ball}\njobs: [{size: 8, outputs: b.png}, {size: 8, outputs: c.png}]",
        "jobs: {kernal: centroid, input: a.png, radius: 2, outputs: b.csv}",
        "jobs: {kernel: sphere, sise: 8, outputs: b.png}", "jobs: {kernel: sphere, size: big, outputs: b.png}",
        "jobs: {kernel: sphere, size: 8, output: b.png, mips: true}",
        "jobs: {kernel: sphere, size: 8, outputs: b.dss, mips: true}",
        "jobs: {kernel: sphere, size: 8, outputs: {file: b.png, depth: 8}}",
        "jobs: {kernel: sphere, size: 8, tile_size: 1, outputs: '{x}_{y}.png'}",
        "jobs: {kernel: sphere, size: 8, depth: flaot, range: signed, outputs: b.tif}",
        "jobs: {kernel: spherical, input: a.png, space: tangnet, outputs: b.dds}",
        "jobs: {kernel: planar, input: 'h_{x}.png', overlap: 1, outputs: '{x}_{y}.png'}",
        "jobs: {kernel: planar, inptu: a.png, outputs: '{stem}.png'}"}) {
    EXPECT_THAT(errors_of(text), testing::SizeIs(1)) << text;
  }
}

TEST_F(JobErrors, AFloodIsCutShort) {
  std::string text = "jobs:\n";
  for (int i = 0; i < 1000; ++i) text += "  - {kernel: sphere, size: 8, outputs: b.gif}\n";
  const std::vector<std::string> errors = errors_of(text);
  ASSERT_EQ(errors.size(), Faults::kMost + 1);
  EXPECT_EQ(errors.back(), "j: there are more errors; fix these 50 first");
}

}  // namespace
}  // namespace normbake::test
