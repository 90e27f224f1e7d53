#include "pipeline/state/content_hash.h"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <xxhash.h>

#include <vector>

#include "normbake/plane.h"

namespace normbake {

std::string hash_text(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_content(const File& file, Cancel cancel) {
  constexpr uint64_t kPieceBytes = 256 << 10;
  std::vector<XXH128_hash_t> pieces(divide_up(file.size(), kPieceBytes));
  const auto hash_pieces = [&](const tbb::blocked_range<size_t>& range) {
    const Bytes buffer(kPieceBytes);
    for (size_t i = range.begin(); i < range.end(); ++i) {
      cancel.check();
      pieces[i] = XXH3_128bits(buffer.data(), file.read_some(i * kPieceBytes, {buffer.data(), kPieceBytes}));
    }
  };
  const tbb::blocked_range<size_t> all(0, pieces.size(), 16);
  if (all.is_divisible()) {
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(all, hash_pieces); });
  } else {
    hash_pieces(all);
  }
  return hash_text(text_of(std::as_bytes(std::span(pieces))));
}

}  // namespace normbake
