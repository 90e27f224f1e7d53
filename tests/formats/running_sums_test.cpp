#include "pipeline/formats/running_sums.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

namespace normbake::test {
namespace {

template <class T>
void expect_sums_of_channels() {
  std::mt19937_64 random(1);
  for (int channels = 1; channels <= 17; ++channels) {
    for (size_t width = 1; width < 70; ++width) {
      std::vector<T> row(width * channels);
      for (T& sample : row) sample = static_cast<T>(random());
      std::vector<T> expected = row;
      for (size_t i = channels; i < row.size(); ++i) expected[i] += expected[i - channels];
      add_left(std::as_writable_bytes(std::span(row)), channels, sizeof(T));
      ASSERT_EQ(row, expected) << width << " pixels of " << channels << " channels";
    }
  }
}

TEST(RunningSums, AreRightOnEverySimdTarget) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expect_sums_of_channels<uint8_t>();
    expect_sums_of_channels<uint16_t>();
    expect_sums_of_channels<uint32_t>();
    expect_sums_of_channels<uint64_t>();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace normbake::test
