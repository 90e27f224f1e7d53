#pragma once

// DDS and KTX2 by the offsets of their specifications, without the code that is under test.

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace normbake::test {

using Words = std::vector<uint32_t>;

inline Words words(const std::string& file, size_t offset, size_t count) {
  Words result(count);
  std::memcpy(result.data(), &file.at(offset), 4 * count);
  return result;
}

inline uint32_t word(const std::string& file, size_t offset) { return words(file, offset, 1)[0]; }

inline std::string with_word(std::string file, size_t offset, uint32_t value) {
  std::memcpy(&file.at(offset), &value, sizeof value);
  return file;
}

inline constexpr size_t kKtx2Format = 12;
inline constexpr size_t kKtx2LevelCount = 40;
inline constexpr size_t kKtx2Supercompression = 44;
inline constexpr size_t kKtx2LevelIndex = 80;

/// As they are stored, the largest first.
inline std::vector<std::string> ktx2_levels(const std::string& file) {
  std::vector<std::string> levels;
  for (size_t level = 0; level < word(file, kKtx2LevelCount); ++level) {
    const size_t entry = kKtx2LevelIndex + 24 * level;
    levels.push_back(file.substr(word(file, entry), word(file, entry + 8)));
  }
  return levels;
}

/// A KTX2 of one level, as any program might write it: it has no record.
inline std::string foreign_ktx2(uint32_t format, uint32_t width, uint32_t height, const std::string& level,
                                uint32_t size_before_zstd = 0) {
  const auto length = static_cast<uint32_t>(level.size());
  const uint32_t scheme = size_before_zstd > 0 ? 2 : 0;
  const Words header{format, 1, width, height, 0, 0, 1, 1, scheme, 0, 0, 0, 0, 0, 0, 0, 0};
  const Words index{104, 0, length, 0, size_before_zstd > 0 ? size_before_zstd : length, 0};
  const auto bytes = [](const Words& all) {
    return std::string(reinterpret_cast<const char*>(all.data()), 4 * all.size());
  };
  return "\xABKTX 20\xBB\r\n\x1A\n" + bytes(header) + bytes(index) + level;
}

}  // namespace normbake::test
