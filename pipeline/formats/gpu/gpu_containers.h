#pragma once

// The headers of DDS (Microsoft's "DDS_HEADER" and "DDS_HEADER_DXT10") and KTX 2.0 (Khronos). Both are little-endian.

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace normbake {

static_assert(std::endian::native == std::endian::little, "the file formats are written from memory as they are");

constexpr uint32_t four_cc(std::string_view code) {
  return static_cast<uint32_t>(code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24);
}

struct DdsHeader {
  uint32_t magic = four_cc("DDS ");
  uint32_t size = 124;
  uint32_t flags = 0;
  uint32_t height = 0;
  uint32_t width = 0;
  uint32_t pitch_or_linear_size = 0;
  uint32_t depth = 0;
  uint32_t mip_count = 0;
  std::array<char, 44> reserved{};
  uint32_t pixel_format_size = 32;
  uint32_t pixel_flags = 0;
  uint32_t four_cc_code = 0;
  uint32_t bits_per_pixel = 0;
  std::array<uint32_t, 4> channel_masks{};
  std::array<uint32_t, 5> caps{};
};
static_assert(sizeof(DdsHeader) == 128);

struct DdsExtension {
  uint32_t dxgi_format = 0;
  uint32_t dimension = 3;  // a 2D texture
  uint32_t misc_flags = 0;
  uint32_t array_size = 1;
  uint32_t alpha_mode = 0;
};

/// DDS has no metadata, but tools sign the reserved words. There is room for only a short form of the record.
inline constexpr std::array<std::array<std::string_view, 2>, 7> kDdsAbbreviations{{{"normbake: convention=", "NBAK"},
                                                                                   {" encoding=", " e"},
                                                                                   {"octahedral", "OCT"},
                                                                                   {" up=", " u"},
                                                                                   {" swizzle=", " s"},
                                                                                   {" alpha=", " a"},
                                                                                   {"hemi-", "H"}}};

inline constexpr std::string_view kKtx2Identifier{"\xABKTX 20\xBB\r\n\x1A\n"};
inline constexpr std::string_view kKtx2RecordKey = "normbake";

/// An uncompressed format of 8-bit channels.
struct Ktx2PlainFormat {
  int channels;
  uint32_t vulkan;
};

inline constexpr std::array<Ktx2PlainFormat, 3> kKtx2PlainFormats{
    {{.channels = 1, .vulkan = 9}, {.channels = 2, .vulkan = 16}, {.channels = 4, .vulkan = 37}}};

struct Ktx2Header {
  std::array<char, 12> identifier{};
  uint32_t vk_format = 0;
  uint32_t type_size = 1;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t depth = 0;
  uint32_t layer_count = 0;
  uint32_t face_count = 1;
  uint32_t level_count = 0;
  uint32_t supercompression = 0;
  uint32_t descriptor_offset = 0;
  uint32_t descriptor_length = 0;
  uint32_t key_value_offset = 0;
  uint32_t key_value_length = 0;
  uint64_t global_data_offset = 0;
  uint64_t global_data_length = 0;
};
static_assert(sizeof(Ktx2Header) == 80);

struct Ktx2Level {
  uint64_t offset = 0;
  uint64_t length = 0;
  uint64_t uncompressed_length = 0;
};

}  // namespace normbake
