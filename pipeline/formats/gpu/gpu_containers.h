#pragma once

// The headers of DDS (Microsoft's "DDS_HEADER" and "DDS_HEADER_DXT10") and KTX 2.0 (Khronos). Both are little-endian.

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/samples.h"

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
  std::array<char, 44> reserved{};  ///< see dds_record.h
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

inline constexpr std::string_view kKtx2Identifier{"\xABKTX 20\xBB\r\n\x1A\n"};
inline constexpr std::string_view kKtx2RecordKey = "normbake";
inline constexpr std::string_view kKtx2OrientationKey = "KTXorientation";
/// Of `Ktx2Header::supercompression`.
inline constexpr uint32_t kKtx2Zstandard = 2;

/// An uncompressed format.
struct Ktx2PlainFormat {
  uint32_t vulkan;
  int channels;
  SampleType type;
};

/// The first with so many channels is the one that is written.
// clang-format off
inline constexpr std::array<Ktx2PlainFormat, 20> kKtx2PlainFormats{{
    {9, 1, SampleType::u8},    {16, 2, SampleType::u8},   {23, 3, SampleType::u8},   {37, 4, SampleType::u8},
    {15, 1, SampleType::u8},   {22, 2, SampleType::u8},   {29, 3, SampleType::u8},   {43, 4, SampleType::u8},  // sRGB
    {70, 1, SampleType::u16},  {77, 2, SampleType::u16},  {84, 3, SampleType::u16},  {91, 4, SampleType::u16},
    {76, 1, SampleType::f16},  {83, 2, SampleType::f16},  {90, 3, SampleType::f16},  {97, 4, SampleType::f16},
    {100, 1, SampleType::f32}, {103, 2, SampleType::f32}, {106, 3, SampleType::f32}, {109, 4, SampleType::f32}}};
// clang-format on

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
