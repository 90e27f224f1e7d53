#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace normbake {

/// One line of a journal's file: `CHECKSUM [version,time,"key",["text",...]]`, with `null` for an erased record.
/// It is JSON, except that bytes which are not UTF-8 stand for themselves, as they may in a path.
struct JournalLine {
  int64_t time = 0;  ///< in microseconds
  std::string key;
  std::vector<std::string> record;
  bool erased = false;

  /// With its line break.
  [[nodiscard]] std::string to_text() const;
  /// Takes a line without its break, and reuses this one's memory. False if it is damaged or of another version.
  [[nodiscard]] bool parse(std::string_view text);
};

}  // namespace normbake
