#pragma once

// Whole files out of zip and gzip archives. Nothing is returned unless its checksum is right.

#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

struct ZipMember {
  Path name;
  uint64_t size = 0;
  uint64_t packed_size = 0;
  uint64_t header_offset = 0;
  uint32_t checksum = 0;
  int method = 0;
};

/// The members of a zip that has few: those whose entries lie in its last 128 kB.
[[nodiscard]] std::vector<ZipMember> zip_members(const File& zip);
/// `out` has the member's size.
void unzip(const File& zip, const ZipMember& member, std::span<std::byte> out);

/// Both throw unless all that is packed has its checksum. They need little memory.
void verify_zip_member(const File& zip, const ZipMember& member);
void verify_gzip(const File& gzip);

/// The size that a gzip's last four bytes state, which is that of its last stream.
[[nodiscard]] uint64_t stated_gzip_size(const File& gzip);
/// Returns how much of `out` was filled.
[[nodiscard]] size_t gunzip(const File& gzip, std::span<std::byte> out);

}  // namespace normbake
