#include "pipeline/surface/block_cache.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>
#include <random>
#include <thread>

#include "normbake/planar.h"
#include "pipeline/plan/memory_plan.h"
#include "pipeline/platform/threads.h"

namespace normbake::test {
namespace {

/// A file of 64 one-byte blocks, each holding its row, that counts how often they are decoded.
struct CountedFile {
  class Rows final : public Decoder {
   public:
    explicit Rows(CountedFile& owner) : owner_(owner) {
      layout_ = owner.file.layout;
      ++owner_.open_decoders;
    }
    ~Rows() override { --owner_.open_decoders; }
    [[nodiscard]] Metadata metadata() const override { return {}; }
    void read(const Rect& area, std::byte* out) override {
      EXPECT_TRUE(!layout_.forward_only || area.y == next_++);
      if (area.y == owner_.bad_row) throw Error("bad row");
      std::this_thread::yield();
      ++owner_.decodes;
      *out = static_cast<std::byte>(area.y);
    }

   private:
    CountedFile& owner_;
    int next_ = 0;
  };

  explicit CountedFile(bool forward_only)
      : file{"rows",
             {{1, 64}, SampleType::u8, 1, {1, 1}, forward_only},
             {},
             [this](const Path&) { return std::make_unique<Rows>(*this); },
             {1, 1}} {}

  ImageFile file;
  std::atomic<int> decodes = 0;
  std::atomic<int> open_decoders = 0;
  int bad_row = -1;
};

/// Many threads ask for rows at random. Returns how many requests failed.
int hammer(CountedFile& counted, uint64_t capacity) {
  BlockCache cache;
  cache.reserve(capacity);
  std::atomic<int> failures = 0;
  std::vector<std::jthread> threads;
  for (unsigned seed = 0; seed < 12; ++seed) {
    threads.emplace_back([&, seed] {
      std::mt19937 random(seed);
      for (int request = 0; request < 200; ++request) {
        const auto row = static_cast<int>(random() % 64);
        try {
          cache.prefetch(counted.file, {0, row, 1, 1});
          EXPECT_EQ(*cache.get(counted.file, 0, row)->data(), static_cast<std::byte>(row));
        } catch (const Error&) {
          EXPECT_TRUE(counted.file.layout.forward_only ? row >= counted.bad_row : row == counted.bad_row);
          ++failures;
        }
      }
    });
  }
  threads.clear();
  return failures;
}

TEST(BlockCache, DecodesEachBlockOnceWhenAllFit) {
  for (const bool forward_only : {false, true}) {
    CountedFile counted(forward_only);
    EXPECT_EQ(hammer(counted, 64), 0);
    EXPECT_EQ(counted.decodes, 64);
  }
}

TEST(BlockCache, ThePlannedCapacityNeverMakesAForwardOnlyFileStartAgain) {
  for (const double blur : {0.0, 1.0}) {
    CountedFile counted(true);
    const SourcePtr source = file_source({&counted.file, [](const ImageFile*) {}}, {});
    const auto kernel = planar_kernel(source->size(), {.stencil = {Operator::sobel, {{blur, 1}}}});
    BlockCache cache;
    with_threads(1, [&] {
      cache.reserve(
          plan_memory(*source, PlaneBaker(*kernel, {}, nullptr, {}), Rect::of(source->size()), 16, {}, 1 << 30)
              .cache_bytes);
    });
    for (int y = 0; y < 64; y += 16) {
      const Rect band{0, y, 1, 16};
      source->prefetch(cache, band.grown(0, kernel->footprint(band).rows));
      kernel->bake(*source->reader(cache), band, [](int, const NormalRow&) {});
    }
    EXPECT_EQ(counted.decodes, 64);
  }
}

TEST(BlockCache, IsRightWhenAlmostNothingFits) {
  for (const bool forward_only : {false, true}) {
    CountedFile counted(forward_only);
    EXPECT_EQ(hammer(counted, 2), 0);
  }
}

TEST(BlockCache, AFaultReachesThoseWhoNeedTheBlockAndNoOthers) {
  for (const bool forward_only : {false, true}) {
    CountedFile counted(forward_only);
    counted.bad_row = 40;
    EXPECT_GT(hammer(counted, 8), 0);
  }
}

TEST(BlockCache, AllCachesTogetherKeepAQuarterOfTheOpenFiles) {
  rlimit usual{};
  ASSERT_EQ(::getrlimit(RLIMIT_NOFILE, &usual), 0);
  const rlimit low{.rlim_cur = 40, .rlim_max = usual.rlim_max};
  ASSERT_EQ(::setrlimit(RLIMIT_NOFILE, &low), 0);
  CountedFile counted(true);
  {
    std::vector<BlockCache> caches(30);
    std::vector<std::jthread> threads;
    threads.reserve(caches.size());
    for (BlockCache& cache : caches) {
      threads.emplace_back([&] { EXPECT_EQ(*cache.get(counted.file, 0, 20)->data(), std::byte{20}); });
    }
    threads.clear();
    EXPECT_EQ(counted.open_decoders, 10);
  }
  EXPECT_EQ(counted.open_decoders, 0);
  ::setrlimit(RLIMIT_NOFILE, &usual);
}

TEST(Bytes, AreEmptyAndFitForUseOnceMovedFrom) {
  std::vector<Bytes> buffers(2);
  buffers[0].append(bytes_of("first"));
  buffers[1] = std::move(buffers[0]);
  buffers[0].append(bytes_of("new"));
  EXPECT_EQ(text_of(buffers[0].view()), "new");
  EXPECT_EQ(text_of(buffers[1].view()), "first");
}

}  // namespace
}  // namespace normbake::test
