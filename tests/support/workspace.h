#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "tests/support/oracle.h"
#include "tools/samples/image_io.h"

namespace normbake::test {

using samples::Image;
using samples::read_image;
using samples::write_image;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Outcome {
  int status = 0;  ///< 128 and more for a signal
  std::string out;
  std::string err;
};

/// A test that runs in an empty folder of its own, with the built programs on the search path.
class Workspace : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Runs a bash script.
  static Outcome shell(const std::string& script);
  /// Expects it to succeed, and returns its standard output.
  static std::string ok(const std::string& script);
  /// Expects it to end with `status`, and returns its standard error.
  static std::string fails(int status, const std::string& script);

  static void write_text(const std::filesystem::path& path, const std::string& text);
  static std::string read_text(const std::filesystem::path& path);
  /// Every file below the folder, hidden ones too, sorted.
  static std::vector<std::string> files_in(const std::filesystem::path& folder);

 private:
  std::filesystem::path folder_;
  std::filesystem::path previous_;
};

/// A test on the public sample files, which are no part of the project. It is skipped where they are absent.
class PublicData : public Workspace {
 protected:
  /// Links them as `data` in the test's folder.
  void SetUp() override;
};

/// Noise in steps of 1/`levels`, which integer formats hold exactly.
[[nodiscard]] Image noise_image(Size size, unsigned seed = 1, int levels = 65535, const std::string& type = "uint16");
[[nodiscard]] Image image_of(const Field& field, const std::string& type);
[[nodiscard]] Field field_of(const Image& image);

/// The vector that an unsigned `xyz` map stores.
[[nodiscard]] Vector normal_at(const Image& map, int x, int y);
/// The largest difference between a map's first three channels and `(expected + 1) / 2`.
[[nodiscard]] double worst_sample_error(const Image& map, const std::vector<Vector>& expected);
[[nodiscard]] testing::AssertionResult same_pixels(const Image& a, const Image& b, double tolerance = 0);
[[nodiscard]] testing::AssertionResult same_pixels(const std::string& a, const std::string& b, double tolerance = 0);

}  // namespace normbake::test
