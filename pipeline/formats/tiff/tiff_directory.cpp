#include "pipeline/formats/tiff/tiff_directory.h"

#include <tiff.h>

#include "pipeline/formats/little_endian.h"

namespace normbake {
namespace {

template <class Number>
constexpr uint16_t kTypeOf = TIFF_NOTYPE;
template <>
constexpr uint16_t kTypeOf<uint16_t> = TIFF_SHORT;
template <>
constexpr uint16_t kTypeOf<uint32_t> = TIFF_LONG;
template <>
constexpr uint16_t kTypeOf<uint64_t> = TIFF_LONG8;
template <>
constexpr uint16_t kTypeOf<double> = TIFF_DOUBLE;

/// Of an offset, of the count of a field's values, and of the values that fit in place of an offset.
size_t word_bytes(TiffVariant variant) { return variant == TiffVariant::big ? 8 : 4; }

void store_number(uint64_t number, size_t bytes, std::byte* out) { std::memcpy(out, &number, bytes); }
void append_number(uint64_t number, size_t bytes, Bytes& out) { store_number(number, bytes, out.extend(bytes)); }

/// Values that do not fit in their entry.
struct LongValue {
  uint32_t tag = 0;
  ByteSpan bytes;
  size_t offset_at = 0;  ///< where the entry says where they are

  [[nodiscard]] bool is_table() const { return tag == TIFFTAG_TILEOFFSETS || tag == TIFFTAG_TILEBYTECOUNTS; }
};

}  // namespace

template <class Number>
void TiffDirectory::set(uint32_t tag, const std::vector<Number>& values) {
  if (values.empty()) return;
  const std::string_view bytes = text_of(std::as_bytes(std::span(values)));
  fields_[tag] = {.type = kTypeOf<Number>, .count = values.size(), .bytes = std::string(bytes)};
}

template void TiffDirectory::set(uint32_t, const std::vector<uint16_t>&);
template void TiffDirectory::set(uint32_t, const std::vector<uint32_t>&);
template void TiffDirectory::set(uint32_t, const std::vector<uint64_t>&);
template void TiffDirectory::set(uint32_t, const std::vector<double>&);

void TiffDirectory::set_text(uint32_t tag, const std::string& text) {
  if (text.empty()) return;
  const std::string ended = text.substr(0, text.find('\0')) + '\0';
  fields_[tag] = {.type = TIFF_ASCII, .count = ended.size(), .bytes = ended};
}

Bytes tiff_header(TiffVariant variant, uint64_t first_directory) {
  Bytes header;
  append_little_endian<uint16_t>(TIFF_LITTLEENDIAN, header);
  append_little_endian<uint16_t>(variant == TiffVariant::big ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, header);
  if (variant == TiffVariant::big) append_number(word_bytes(variant), 4, header);
  append_number(first_directory, word_bytes(variant), header);
  return header;
}

Bytes stored_directories(const std::vector<TiffDirectory>& directories, TiffVariant variant, uint64_t offset) {
  const size_t word = word_bytes(variant);
  Bytes out;
  std::vector<LongValue> long_values;
  for (const TiffDirectory& directory : directories) {
    append_number(directory.fields().size(), variant == TiffVariant::big ? 8 : 2, out);
    for (const auto& [tag, field] : directory.fields()) {
      append_number(tag, 2, out);
      append_number(field.type, 2, out);
      append_number(field.count, word, out);
      const size_t value_at = out.size();
      append_number(0, word, out);
      if (field.bytes.size() <= word) {
        std::ranges::copy(bytes_of(field.bytes), out.data() + value_at);
      } else {
        long_values.push_back({.tag = tag, .bytes = bytes_of(field.bytes), .offset_at = value_at});
      }
    }
    const uint64_t next_directory = offset + out.size() + word;
    append_number(&directory == &directories.back() ? 0 : next_directory, word, out);
  }

  std::ranges::stable_sort(long_values, {}, &LongValue::is_table);
  for (const LongValue& value : long_values) {
    store_number(offset + out.size(), word, out.data() + value.offset_at);
    out.append(value.bytes);
    append_number(0, out.size() % 2, out);
  }
  return out;
}

}  // namespace normbake
