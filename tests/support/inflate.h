// Three independent readers of deflate, as judges of what normbake writes.
#pragma once

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

namespace normbake::test {

/// The first of the libraries that does not read `deflated` as one whole raw stream of `expected`, or "none".
inline std::string first_to_reject(std::string_view deflated, std::string_view expected) {
  auto* const in = reinterpret_cast<uint8_t*>(const_cast<char*>(deflated.data()));
  // One byte more, so that a stream that is too long shows.
  std::string result(expected.size() + 1, '\0');
  auto* const out = reinterpret_cast<uint8_t*>(result.data());
  const auto take_expected = [&](size_t size) {
    const bool is_expected = std::string_view(result).substr(0, size) == expected;
    std::ranges::fill(result, '\0');
    return is_expected;
  };

  z_stream zlib{.next_in = in,
                .avail_in = static_cast<uInt>(deflated.size()),
                .next_out = out,
                .avail_out = static_cast<uInt>(result.size())};
  inflateInit2(&zlib, -MAX_WBITS);
  const bool zlib_ended = inflate(&zlib, Z_FINISH) == Z_STREAM_END && zlib.avail_in == 0;
  inflateEnd(&zlib);
  if (!zlib_ended || !take_expected(zlib.total_out)) return "zlib";

  libdeflate_decompressor* libdeflate = libdeflate_alloc_decompressor();
  size_t size = 0;
  const auto status = libdeflate_deflate_decompress(libdeflate, in, deflated.size(), out, result.size(), &size);
  libdeflate_free_decompressor(libdeflate);
  if (status != LIBDEFLATE_SUCCESS || !take_expected(size)) return "libdeflate";

  const auto isal = std::make_unique<inflate_state>();
  isal_inflate_init(isal.get());
  isal->next_in = in;
  isal->avail_in = static_cast<uint32_t>(deflated.size());
  isal->next_out = out;
  isal->avail_out = static_cast<uint32_t>(result.size());
  const bool isal_ended = isal_inflate(isal.get()) == ISAL_DECOMP_OK && isal->block_state == ISAL_BLOCK_FINISH;
  if (!isal_ended || !take_expected(isal->total_out)) return "ISA-L";
  return "none";
}

}  // namespace normbake::test
