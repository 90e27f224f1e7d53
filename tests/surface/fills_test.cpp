#include "pipeline/surface/survey/fills.h"

#include <gtest/gtest.h>

#include <cmath>
#include <thread>

namespace normbake::test {
namespace {

constexpr int kSide = 256;

bool is_void(int x, int y) { return x % 50 < 3 && y % 40 < 3; }

/// Level land with voids that hold -9999. It has no lock that could hide a race.
class Land final : public Source {
 public:
  Land() : Source({kSide, kSide}) {}
  [[nodiscard]] std::unique_ptr<RowReader> reader(BlockCache& /*cache*/) const override {
    return std::make_unique<Rows>();
  }
  void visit_files(const Rect& /*area*/, const FileVisitor& /*visit*/) const override {}

 private:
  struct Rows final : RowReader {
    void read(int x, int y, std::span<double> out) override {
      for (double& value : out) value = is_void(x++, y) ? -9999 : 100;
    }
  };
};

int count_wrong_values(RowReader& reader) {
  int wrong = 0;
  std::vector<double> row(kSide);
  for (int y = 0; y < kSide; ++y) {
    reader.read(0, y, row);
    for (int x = 0; x < kSide; ++x) wrong += std::isnan(row[x]) == is_void(x, y) ? 0 : 1;
  }
  return wrong;
}

TEST(Fills, ThreadsThatJudgeTheSameWindowsAgree) {
  const SourcePtr source = without_fills(std::make_shared<Land>(), {}, {});
  BlockCache cache;
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { EXPECT_EQ(count_wrong_values(*source->reader(cache)), 0); });
  }
}

}  // namespace
}  // namespace normbake::test
