#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "pipeline/platform/bytes.h"

namespace normbake {

/// Writes that have their places in a file, and are carried out later.
class HeldWrites {
 public:
  /// Forgets what is held. Bytes within `lasting` will be referred to and not copied, so they must outlive the writes.
  void start(ByteSpan lasting);
  /// A write that continues the last one, both in the file and in memory, is joined to it.
  void add(uint64_t offset, ByteSpan bytes);
  void for_each(const std::function<void(uint64_t offset, ByteSpan bytes)>& visit) const;

 private:
  struct Write {
    uint64_t offset = 0;
    bool is_copied = false;
    size_t begin = 0;  ///< in `copies_` or `lasting_`
    size_t size = 0;
  };

  ByteSpan lasting_;
  Bytes copies_;
  std::vector<Write> writes_;
};

}  // namespace normbake
