#include "tests/support/workspace.h"

#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace normbake::test {

namespace fs = std::filesystem;

void Workspace::SetUp() {
  std::string name = fs::temp_directory_path() / "normbake-test-XXXXXX";
  ASSERT_NE(::mkdtemp(name.data()), nullptr);
  folder_ = name;
  previous_ = fs::current_path();
  fs::create_directory(folder_ / "work");
  fs::current_path(folder_ / "work");
}

void Workspace::TearDown() {
  fs::current_path(previous_);
  fs::remove_all(folder_);
}

Outcome Workspace::shell(const std::string& script) {
  write_text("../script",
             "set -eo pipefail\nexport PATH='" NORMBAKE_PROGRAMS "':$PATH project='" NORMBAKE_PROJECT "'\n" + script);
  const int status = std::system("bash ../script >../out 2>../err </dev/null");  // NOLINT(concurrency-mt-unsafe)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text("../out"), read_text("../err")};
}

std::string Workspace::ok(const std::string& script) {
  const Outcome outcome = shell(script);
  EXPECT_EQ(outcome.status, 0) << script << "\n" << outcome.out << outcome.err;
  return outcome.out;
}

std::string Workspace::fails(int status, const std::string& script) {
  const Outcome outcome = shell(script);
  EXPECT_EQ(outcome.status, status) << script << "\n" << outcome.err;
  // A sanitizer's report also ends in status 1.
  EXPECT_THAT(outcome.err, AllOf(Not(HasSubstr("Sanitizer")), Not(HasSubstr("runtime error")))) << script;
  return outcome.err;
}

void Workspace::write_text(const fs::path& path, const std::string& text) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

std::string Workspace::read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::string> Workspace::files_in(const fs::path& folder) {
  std::vector<std::string> files;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    if (!entry.is_directory()) files.push_back(entry.path().lexically_relative(folder));
  }
  std::sort(files.begin(), files.end());
  return files;
}

void PublicData::SetUp() {
  Workspace::SetUp();
  if (!fs::exists(NORMBAKE_TEST_DATA "/texture")) GTEST_SKIP() << "no public sample files in " NORMBAKE_TEST_DATA;
  fs::create_directory_symlink(NORMBAKE_TEST_DATA, "data");
}

Image noise_image(Size size, unsigned seed, int levels, const std::string& type) {
  Image image = image_of(Field::noise(size, seed), type);
  for (float& value : image.samples)
    value = std::round(value * static_cast<float>(levels)) / static_cast<float>(levels);
  return image;
}

Image image_of(const Field& field, const std::string& type) { return {field.size, 1, field.values, type}; }

Field field_of(const Image& image) {
  return Field::of(image.size, [&](int x, int y) { return image.at(x, y); });
}

Vector normal_at(const Image& map, int x, int y) {
  return {2.0 * map.at(x, y, 0) - 1, 2.0 * map.at(x, y, 1) - 1, 2.0 * map.at(x, y, 2) - 1};
}

double worst_sample_error(const Image& map, const std::vector<Vector>& expected) {
  if (map.size.pixels() != std::ssize(expected)) return 1;
  double worst = 0;
  for (size_t i = 0; i < 3 * expected.size(); ++i) {
    const double error = std::abs(map.samples[i / 3 * map.channels + i % 3] - (expected[i / 3][i % 3] + 1) / 2);
    worst = std::isnan(error) ? 1 : std::max(worst, error);
  }
  return worst;
}

testing::AssertionResult same_pixels(const Image& a, const Image& b, double tolerance) {
  if (a.size != b.size || a.channels != b.channels) return testing::AssertionFailure() << "sizes or channels differ";
  for (size_t i = 0; i < a.samples.size(); ++i) {
    if (std::abs(a.samples[i] - b.samples[i]) <= tolerance) continue;
    return testing::AssertionFailure() << a.samples[i] << " against " << b.samples[i] << " in column "
                                       << i / a.channels % a.size.width << ", row " << i / a.channels / a.size.width
                                       << ", channel " << i % a.channels;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult same_pixels(const std::string& a, const std::string& b, double tolerance) {
  return same_pixels(read_image(a), read_image(b), tolerance) << " (" << a << ", " << b << ")";
}

}  // namespace normbake::test
