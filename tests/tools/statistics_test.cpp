#include "bench/statistics.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace normbake::bench {
namespace {

/// Ratios around `truth`, as a busy machine gives them: a tenth are far off, either way.
std::vector<double> noisy_ratios(double truth, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> noise;
  std::vector<double> ratios(120);
  for (size_t i = 0; i < ratios.size(); ++i) ratios[i] = truth * std::exp(noise(random) * (i % 10 == 0 ? 0.7 : 0.08));
  return ratios;
}

TEST(Verdict, TellsATenthSlowerFromNoise) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    EXPECT_TRUE(Verdict::of(noisy_ratios(1.1, seed)).is_regression()) << seed;
    EXPECT_FALSE(Verdict::of(noisy_ratios(1, seed)).is_regression()) << seed;
  }
}

TEST(Verdict, TheIntervalIsTheSignTests) {
  // Of 20 tosses, at most 2 heads has a chance of 0.0002, and at most 3 of 0.0013.
  std::vector<double> ratios(20);
  std::iota(ratios.begin(), ratios.end(), 1);
  EXPECT_EQ(Verdict::of(ratios).low, 3);
  EXPECT_EQ(Verdict::of(ratios).high, 18);
  EXPECT_FALSE(Verdict::of({2, 2, 2}).is_settled());
}

}  // namespace
}  // namespace normbake::bench
