// One libFuzzer program for every parser of ours; NORMBAKE_FUZZ picks the parser. Bad input may only throw `Error`.
#include <fcntl.h>
#include <isa-l/crc.h>
#include <unistd.h>

#include <cstdlib>

#include "pipeline/formats/bmp/bmp_decoder.h"
#include "pipeline/formats/dds/dds_decoder.h"
#include "pipeline/formats/deflate/deflater.h"
#include "pipeline/formats/deflate/literals.h"
#include "pipeline/formats/gis/labels.h"
#include "pipeline/formats/gis/stated_lengths.h"
#include "pipeline/formats/ktx2/ktx2_decoder.h"
#include "pipeline/formats/png/png_decoder.h"
#include "pipeline/formats/pnm/pnm_decoder.h"
#include "pipeline/formats/psd/psd_composite.h"
#include "pipeline/formats/raw/raw_decoder.h"
#include "pipeline/formats/record.h"
#include "pipeline/formats/tiff/tiff_decoder.h"
#include "pipeline/formats/xyz/xyz_points.h"
#include "pipeline/job/document.h"
#include "pipeline/job/job.h"
#include "pipeline/job/name_matcher.h"
#include "pipeline/kernels/kernel_table.h"
#include "pipeline/state/content_hash.h"
#include "pipeline/state/journal.h"
#include "tests/support/inflate.h"

namespace normbake {
namespace {

Path save(const char* name, std::string_view content) {
  const File file(::open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), name);
  file.write(0, bytes_of(content));
  return name;
}

void decode(const std::unique_ptr<Decoder>& decoder) {
  if (!decoder) return;
  const PixelLayout& layout = decoder->layout();
  (void)OutputRecord::parse(decoder->metadata().description);
  // A real run refuses more than its memory budget in the same way.
  if (std::max(layout.size.pixels(), layout.block.pixels()) * layout.pixel_bytes() > 1 << 20) return;
  for (int y = 0; y < layout.size.height; y += layout.block.height) {
    for (int x = 0; x < layout.size.width; x += layout.block.width) {
      const Rect area = Rect{x, y, layout.block.width, layout.block.height}.clipped(Rect::of(layout.size));
      decoder->read(area, Bytes(area.size().pixels() * layout.pixel_bytes()).data());
    }
  }
}

/// A job file, and the same text as the value of an option.
void fuzz_job(const std::string& text) {
  try {
    Settings settings;
    const std::vector<const Option*> options = all_options();
    const Option& option = *options[text.size() % options.size()];
    option.apply({option.name, {}, Value::scalar(text)}, settings);
  } catch (const Error&) {
  }
  (void)read_jobs(*parse_document(text, "fuzz"), "absent");
}

/// Two lines: a pattern or a template, and a file's name.
void fuzz_pattern(const std::string& text) {
  const std::vector<std::string> lines = split(text, '\n');
  Fields fields{{"stem", replace_all(lines.back(), "/", "")}, {"dir", ""}};
  (void)match_name(lines.front().substr(0, 255), lines.back().substr(0, 255), {.classes = text.size() % 2 == 0},
                   fields);
  const Path path = OutputTemplate("/folder", "out/" + replace_all(lines.front(), ".", "")).expand(fields);
  if (!path.lexically_normal().native().starts_with("/folder/out")) std::abort();
  (void)InputPattern("absent", lines.front());
}

/// The first line is `raw_size`, and the rest is the file.
void fuzz_raw(const std::string& text) {
  constexpr std::array kTypes{SampleType::u8, SampleType::i16, SampleType::f32};
  const size_t end = std::min(text.find('\n'), text.size());
  ReadSettings settings{.raw_type = RawType{kTypes[end % kTypes.size()], end % 2 == 0}};
  if (const auto size = size_type().parse(*Value::scalar(text.substr(0, end)))) settings.raw_size = size->value;
  const Path path = save("input.raw", std::string_view(text).substr(end));
  decode(open_raw(path, raw_layout_of(path, settings)));
}

/// Every other line gets a right checksum, or none would reach the parser.
void fuzz_state(const std::string& text) {
  std::string lines;
  for (const std::string& line : split(text, '\n'))
    lines += (line.size() % 2 == 0 ? hash_text(line).substr(0, 8) + " " : "") + line + "\n";
  std::filesystem::create_directory("state");
  save("state/fuzz.state", lines);
  Journal journal("state", false);
  (void)journal.find("key");
  journal.put("key", {text});
}

/// The same for a PNG's chunks.
void fuzz_png(std::string bytes) {
  for (size_t at = 8; bytes.size() % 8 != 0 && at + 12 <= bytes.size();) {
    uint32_t length = 0;
    std::memcpy(&length, &bytes[at], 4);
    const size_t end = at + 8 + __builtin_bswap32(length);
    if (end + 4 > bytes.size()) break;
    const uint32_t crc =
        __builtin_bswap32(crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&bytes[at + 4]), end - at - 4));
    std::memcpy(&bytes[end], &crc, 4);
    at = end + 4;
  }
  decode(open_plain_png(save("input.png", bytes)));
}

void fuzz_image(const std::string& bytes) {
  const Path path = save("input", bytes);
  if (bytes.starts_with('8')) return require_psd_composite(path);
  if (bytes.starts_with('C')) return require_whole_netcdf(path);
  if (bytes.starts_with('E')) return require_whole_erdas(path);
  if (bytes.starts_with('^')) return (void)files_in_label(path);
  if (bytes.starts_with('1')) return for_each_point(File::for_reading(path), [](const XyzPoint&) {});
  if (bytes.starts_with('P')) return decode(open_pnm(path));
  if (bytes.starts_with('B')) return decode(open_plain_bmp(path));
  if (bytes.starts_with('D')) return decode(open_plain_dds(path));
  if (bytes.starts_with('\xab')) return decode(open_ktx2(path));
  decode(open_plain_tiff(path));
}

/// The one writer here: whatever it is given must come back. The first byte sets the size of the coder's sample.
void fuzz_deflate(const std::string& bytes) {
  if (bytes.empty()) return;
  // Long enough for the survey of matches. Each copy is shifted in value, by the last byte.
  std::string copies = bytes;
  while (copies.size() < 24 << 10) copies += static_cast<char>(copies[copies.size() - bytes.size()] + bytes.back());

  Bytes out;
  append_literals(bytes_of(bytes), size_t{16} * static_cast<uint8_t>(bytes.front()), false, out);
  Deflater(Compression::fast).piece(bytes_of(copies), false, out);
  append_literals(bytes_of(bytes), bytes.size(), true, out);
  if (test::first_to_reject(text_of(out.view()), bytes + copies + bytes) != "none") std::abort();
}

}  // namespace
}  // namespace normbake

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace normbake;
  static const std::map<std::string, std::function<void(const std::string&)>> fuzzers{
      {"job", fuzz_job}, {"pattern", fuzz_pattern}, {"raw", fuzz_raw},        {"state", fuzz_state},
      {"png", fuzz_png}, {"image", fuzz_image},     {"deflate", fuzz_deflate}};
  static const char* const name = std::getenv("NORMBAKE_FUZZ");  // NOLINT(concurrency-mt-unsafe)
  try {
    fuzzers.at(name != nullptr ? name : "job")(std::string(data, data + size));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
