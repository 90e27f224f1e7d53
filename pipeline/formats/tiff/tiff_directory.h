#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "pipeline/platform/bytes.h"

namespace normbake {

/// Whether offsets have 32 bits or 64.
enum class TiffVariant : uint8_t { classic, big };

/// The tags of one image in a TIFF that is being written.
class TiffDirectory {
 public:
  struct Field {
    uint16_t type = 0;
    size_t count = 0;
    std::string bytes;
  };

  /// `Number` is `uint16_t`, `uint32_t`, `uint64_t` or `double`. Without values, the tag is left out.
  template <class Number>
  void set(uint32_t tag, const std::vector<Number>& values);
  void set_short(uint32_t tag, int value) { set<uint16_t>(tag, {static_cast<uint16_t>(value)}); }
  void set_long(uint32_t tag, int value) { set<uint32_t>(tag, {static_cast<uint32_t>(value)}); }
  void set_text(uint32_t tag, const std::string& text);

  [[nodiscard]] const std::map<uint32_t, Field>& fields() const { return fields_; }

 private:
  std::map<uint32_t, Field> fields_;
};

[[nodiscard]] Bytes tiff_header(TiffVariant variant, uint64_t first_directory);

/// The directories as they are stored from `offset` on, which is even: each linked to the next, then their longer
/// values. The tables of tiles come last, so that a reader finds all else in its first request.
[[nodiscard]] Bytes stored_directories(const std::vector<TiffDirectory>& directories, TiffVariant variant,
                                       uint64_t offset);

}  // namespace normbake
