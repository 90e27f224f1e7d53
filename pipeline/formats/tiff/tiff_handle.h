#pragma once

#include <tiffio.h>

#include <string>

#include "pipeline/platform/file.h"
#include "pipeline/platform/held_error.h"

namespace normbake {

// The tags of GeoTIFF and GDAL, which libtiff does not name.
inline constexpr uint32_t kPixelScaleTag = 33550;
inline constexpr uint32_t kTiePointTag = 33922;
inline constexpr uint32_t kTransformationTag = 34264;
inline constexpr uint32_t kGeoKeysTag = 34735;
inline constexpr uint32_t kGeoNumbersTag = 34736;
inline constexpr uint32_t kGeoTextTag = 34737;
inline constexpr uint32_t kGdalMetadataTag = 42112;
inline constexpr uint32_t kGdalNodataTag = 42113;

/// "O": a huge file's table of tiles is read as it is needed.
inline constexpr const char* kTiffReadMode = "rO";

/// A tag of one number in the current directory. `T` must be the type that libtiff has for it.
template <class T>
[[nodiscard]] T tiff_field(TIFF* tiff, uint32_t tag, T otherwise = {}) {
  TIFFGetFieldDefaulted(tiff, tag, &otherwise);
  return otherwise;
}

/// libtiff on one of our files, with its errors as exceptions and nothing on standard error.
class TiffHandle {
 public:
  /// `mode` is as for `TIFFOpen`. `file` outlives the handle.
  TiffHandle(const File& file, const char* mode);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;
  ~TiffHandle();

  [[nodiscard]] TIFF* get() const { return tiff_; }

  /// Throws what went wrong if a call failed, or if libtiff or the file has reported an error.
  void check(bool succeeded) const;

 private:
  template <class Transfer>
  static tmsize_t transfer(thandle_t handle, const Transfer& action);

  const File& file_;
  uint64_t position_ = 0;
  HeldError file_error_;
  std::string library_error_;
  TIFF* tiff_ = nullptr;
};

}  // namespace normbake
