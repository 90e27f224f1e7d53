#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "pipeline/formats/image_file.h"

namespace normbake {

/// How surely a file is in a format. The surest reader gets it.
enum class Fit : uint8_t {
  none,
  last_resort,
  side_file,        ///< a header beside the file describes it
  name,             ///< its name ends as the format's do
  keyword,          ///< a word of the format stands near its start
  short_signature,  ///< so short that samples could pass for it
  signature,
};

inline constexpr size_t kHeadBytes = 1024;

/// What is known of a file before a reader is chosen.
struct FileHead {
  const Path& path;
  const ReadSettings& settings;
  std::string bytes;  ///< the first `kHeadBytes` at most
  std::string name;   ///< in lower case, without the folder

  /// Whether the file starts with one of these.
  [[nodiscard]] Fit by_signature(std::initializer_list<std::string_view> signatures) const;
  /// Whether its name ends with one of these.
  [[nodiscard]] Fit by_name(std::initializer_list<std::string_view> endings) const;
  /// Whether one of these stands at `offset`.
  [[nodiscard]] bool has_at(size_t offset, std::initializer_list<std::string_view> texts) const;
  /// Whether the user describes it as a file without a header.
  [[nodiscard]] bool is_said_raw() const { return settings.raw_size || settings.raw_type; }
};

/// A format that normbake reads. No other reader of OpenImageIO or driver of GDAL is ever tried.
struct Reader {
  Fit (*probe)(const FileHead&) = nullptr;
  /// Fills in the image's layout, metadata and opener, as a rule through `read_header`.
  std::function<void(const FileHead&, ImageFile&)> open;
  /// By which GDAL reads it as a VRT's source. Null if it cannot be one, or `is_served`.
  const char* gdal_driver = nullptr;
  /// That driver may know more of it than `open` does, such as its nodata. It is asked where there are side files.
  bool is_picture = false;
  /// The file may start with any bytes. Where this reader fits at all, no short signature counts.
  bool starts_with_samples = false;
  /// As a VRT's source it is read by this reader, which hands the pixels to GDAL.
  bool is_served = false;
  /// Lists the image's label and samples, where those may be files of other names. May be empty.
  std::function<std::vector<Path>(const Path&)> files_of_set = {};
};

/// From the table of formats.
[[nodiscard]] const std::vector<Reader>& readers();

/// Null if no format fits. Throws if the file is empty or only stands for an image.
[[nodiscard]] const Reader* find_reader(const Path& path);

/// Opens the image with `opener`, takes its layout and metadata, and keeps `opener` for its pixels.
void read_header(ImageFile::Opener opener, ImageFile& image);
/// The same for an opener that declines some files by returning null. False if it has declined.
[[nodiscard]] bool try_read_header(ImageFile::Opener opener, ImageFile& image);

/// What `ImageFile::block` is for such a layout.
[[nodiscard]] Size cache_block(const PixelLayout& layout);

/// Throws if the image has too many channels.
void check_channels(const ImageFile& image);

/// Openers that use one reader of OpenImageIO, or one driver of GDAL. The name must be a literal.
[[nodiscard]] ImageFile::Opener oiio_opener(const char* format);
[[nodiscard]] ImageFile::Opener gdal_opener(const char* driver);

}  // namespace normbake
