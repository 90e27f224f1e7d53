#pragma once

// The commands `info`, `check`, `preview` and `compare`, over many files on all cores.
//
// An input is a path, a glob, or a folder, which stands for all images below it. A file that fails is a result with
// `problems`, and the others go on. `on_result` gets the results in their order as they come, one call at a time, and
// must not throw. The functions throw `Error` only for a bad request, before any work, or when they are cancelled.

#include <functional>
#include <span>

#include "normbake/inspect.h"

namespace normbake {

struct FileResult {
  std::filesystem::path path;
  std::vector<std::string> problems = {};  ///< each names its file
  std::vector<std::string> warnings = {};
};

template <class Result>
using OnResult = std::function<void(const Result&)>;

struct InfoRequest {
  std::vector<std::string> inputs;  ///< tile patterns too
  Options reading = {};             ///< see `reading_options`
  bool finds_range = true;          ///< which reads every sample
};

/// Of one file, or of a tile set or a mosaic whose first file is `path`.
struct InputInfo : FileResult {
  size_t files = 1;
  Size size;
  Description lines;
  std::optional<ValueSpan> heights;  ///< as `map: height` gives them, without voids and fills
};

std::vector<InputInfo> describe_inputs(const InfoRequest& request, const RunOptions& options = {},
                                       const OnResult<InputInfo>& on_result = {});

struct CheckRequest {
  std::vector<std::string> inputs;
  /// A value of the option `convention`. The pixels decide, and where they cannot tell, the file's record.
  std::optional<std::string> expected = {};
  bool strict = false;  ///< a map fails if neither tells. Otherwise that is a warning
};

/// A file that is no normal map fails, unless it records another map or was found in a folder.
struct FileCheck : FileResult {
  std::optional<Findings> findings;
};

std::vector<FileCheck> check_files(const CheckRequest& request, const RunOptions& options = {},
                                   const OnResult<FileCheck>& on_result = {});

struct FilePreview : FileResult {
  std::filesystem::path picture;
  Size size;
  std::vector<std::string> legend;  ///< what the greys or colours of each value stand for
};

/// `preview.path` may have `{stem}` and `{dir}`. It then replaces only pictures that normbake made, unless
/// `options.force` is set, and those pictures are no inputs.
std::vector<FilePreview> preview_files(const std::vector<std::string>& inputs, const Preview& preview,
                                       const RunOptions& options = {}, const OnResult<FilePreview>& on_result = {});

/// Once any limit is given, a quantity that has none must be equal.
struct Limits {
  std::optional<double> angle = {};       ///< the largest difference of what is in degrees
  std::optional<double> difference = {};  ///< the largest of anything else, in its own unit
  std::optional<double> mean = {};        ///< in degrees; for two files that hold no angles, in their own unit
};

struct CompareRequest {
  std::filesystem::path first;  ///< two files, or two folders
  std::filesystem::path second;
  Limits limits = {};
  /// Compares mip levels, alpha, masks, records and georeferencing too, and without limits demands equality.
  /// Folders are always compared so.
  bool strict = false;
  std::vector<std::string> exclude = {};  ///< globs of files in the folders; one without a slash is of names
  std::optional<std::filesystem::path> picture = {};  ///< of the differences of two files
};

/// `path` is the second of the two.
struct FileComparison : FileResult {
  enum class Status { identical, equal, within_limits, different, only_in_first, only_in_second, failed };

  std::filesystem::path first;
  Status status = Status::failed;       ///< `identical` is of the bytes, and `equal` of all that was compared
  std::vector<Comparison> comparisons;  ///< by level, then by quantity
};

/// Throws for a request that cannot be carried out. `compare_files` calls it.
void check_compare_request(const CompareRequest& request);

/// In folders, hidden files do not count, and files that are no images are compared by their bytes.
std::vector<FileComparison> compare_files(const CompareRequest& request, const RunOptions& options = {},
                                          const OnResult<FileComparison>& on_result = {});

/// One JSON object with `passed` and `files`. Bytes of a name that are no UTF-8 become U+FFFD.
[[nodiscard]] std::string to_json(std::span<const InputInfo> results);
[[nodiscard]] std::string to_json(std::span<const FileCheck> results);
[[nodiscard]] std::string to_json(std::span<const FileComparison> results);

/// "OpenGL" or "DirectX".
[[nodiscard]] std::string to_text(Convention convention);
/// "12.5 degrees", with so many digits.
[[nodiscard]] std::string format_quantity(double value, const std::string& unit, int digits = 4);
/// "-3 to 812.5 m; 2% of the pixels are void". The digits enclose all the values.
[[nodiscard]] std::string to_text(const ValueSpan& span);

}  // namespace normbake
