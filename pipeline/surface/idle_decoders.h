#pragma once

#include <memory>

#include "pipeline/formats/image_file.h"

namespace normbake {

/// An open decoder that nobody is using.
struct IdleDecoder {
  const ImageFile* file = nullptr;
  std::unique_ptr<Decoder> decoder;
  int next_row = 0;  ///< of blocks, in a forward-only file
};

/// One cache's part of the process's pool of idle decoders. The pool closes the oldest, whoever owns it, to stay
/// within the limit on open files. Any thread may call any function.
class IdleDecoders {
 public:
  IdleDecoders() = default;
  IdleDecoders(const IdleDecoders&) = delete;
  IdleDecoders& operator=(const IdleDecoders&) = delete;
  ~IdleDecoders() { clear(); }

  /// The file's most recently used one. Its `decoder` is null if there is none.
  [[nodiscard]] IdleDecoder take(const ImageFile& file);
  void put(IdleDecoder idle);
  void clear();
};

}  // namespace normbake
