#include "pipeline/surface/idle_decoders.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "pipeline/platform/limits.h"

namespace normbake {
namespace {

// However many files may be open, decoders hold memory that no plan counts.
constexpr int kMostForOneOwner = 128;
constexpr uint64_t kMostInAll = 1024;

struct Pooled {
  const IdleDecoders* owner;
  IdleDecoder idle;
};

std::mutex pool_mutex;
std::list<Pooled> pool;  ///< newest first

}  // namespace

IdleDecoder IdleDecoders::take(const ImageFile& file) {
  const std::lock_guard lock(pool_mutex);
  const auto is_wanted = [&](const Pooled& pooled) { return pooled.owner == this && pooled.idle.file == &file; };
  const auto found = std::ranges::find_if(pool, is_wanted);
  if (found == pool.end()) return {.file = &file};
  IdleDecoder taken = std::move(found->idle);
  pool.erase(found);
  return taken;
}

void IdleDecoders::put(IdleDecoder idle) {
  const uint64_t capacity = std::min(idle_file_limit(), kMostInAll);
  const std::lock_guard lock(pool_mutex);
  pool.push_front({this, std::move(idle)});
  int owned = 0;
  pool.remove_if([&](const Pooled& pooled) { return pooled.owner == this && ++owned > kMostForOneOwner; });
  // Closed under the lock, so that no decoder outlives its owner's `clear`.
  while (pool.size() > capacity) pool.pop_back();
}

void IdleDecoders::clear() {
  const std::lock_guard lock(pool_mutex);
  pool.remove_if([&](const Pooled& pooled) { return pooled.owner == this; });
}

}  // namespace normbake
