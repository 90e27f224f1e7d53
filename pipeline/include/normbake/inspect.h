#pragma once

// Looking at files: any height map, and any baked map whether normbake made it or not.
// Of `RunOptions`, only `threads`, `memory` and `cancel` count here. For many files at once, see inspect_files.h.

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "normbake/convention.h"
#include "normbake/job.h"

namespace normbake {

/// Lines of a label and its text.
using Description = std::vector<std::pair<std::string, std::string>>;

/// Throws unless `describe_input` takes these.
void check_reading_options(const Options& reading);

/// How a bake with the options `reading` will read the file.
[[nodiscard]] Description describe_input(const std::filesystem::path& path, const Options& reading = {},
                                         const RunOptions& options = {});

/// The least and the greatest of some values. Voids do not count.
struct ValueSpan {
  std::string name;  ///< "slope"
  std::string unit;  ///< "degrees", "m" or none
  double low = 0;    ///< both are NaN if all is void
  double high = 0;
  double share_void = 0;
};

/// What the pixels say about a normal map. Masked pixels do not count.
struct Findings {
  bool is_normal_map = false;
  double mean_length = 0;
  double share_of_unit_length = 0;  ///< within 10%
  double share_facing_away = 0;     ///< with a negative Z
  std::array<double, 3> flat{};     ///< the commonest stored value near flat, in the file's own codes
  double share_flat = 0;            ///< with exactly that value
  std::array<bool, 2> tiles{};      ///< left to right, top to bottom
  std::optional<Convention> convention;
  double curl_agreement = 0;  ///< 1 for a true slope field with Y up, -1 with Y down

  Size size;
  std::string encoding;  ///< and range, as they were read: "xyz, unsigned"
  std::optional<Convention> recorded_convention;

  /// Degrees from +Z, weighted by the mask. For a planet that normbake baked in object space, from the local vertical.
  double mean_tilt = 0;
  /// "normal", or the `map` that the file records. If that has no vectors, only `size` and `values` are filled in.
  std::string holds = {};
  std::vector<ValueSpan> values = {};  ///< those that are no part of a vector
};

[[nodiscard]] Findings check_normal_map(const std::filesystem::path& path, const RunOptions& options = {});

/// How far apart one quantity is in two maps. For vectors, those are angles in degrees.
struct Comparison {
  double mean = 0;
  double percentile_99 = 0;  ///< to within 0.4%
  double largest = 0;
  int x = 0;  ///< of the first pixel with the largest difference
  int y = 0;
  bool records_differ = false;  ///< the two record different conventions or axes

  std::string name = "normal";   ///< or "slope", "alpha" and so on
  std::string unit = "degrees";  ///< as in `ValueSpan`
  int level = 0;                 ///< of the mips
  int64_t lone_voids = 0;        ///< pixels that are void in one map alone. The figures above leave out all voids
};

/// It runs from black, for no difference, through red and yellow to white.
struct DifferencePicture {
  std::filesystem::path path;
  double white_angle = 10;  ///< degrees
};

/// Compares the vectors as an engine would decode them: encodings are undone, but conventions and axes are not,
/// so a flipped green channel is a difference. A pixel that is no vector in one map alone counts as 180 degrees.
[[nodiscard]] Comparison compare_normal_maps(const std::filesystem::path& first, const std::filesystem::path& second,
                                             const std::optional<DifferencePicture>& picture = {},
                                             const RunOptions& options = {});

struct Preview {
  std::filesystem::path path;
  int longest_side = 1024;
  std::optional<std::string> convention = {};         ///< a value of that option, instead of the recorded one
  std::optional<std::array<double, 2>> stretch = {};  ///< the values that are black and white, in a map without vectors
};

/// Writes a picture of the map lit from the top left, and returns its size. Normals that all lie in the image's plane
/// get arrows along their surface, and maps of other values are drawn in greys or colours.
Size preview_normal_map(const std::filesystem::path& map, const Preview& preview, const RunOptions& options = {});

/// Throws unless `path` names an image format and none of the inputs. The functions above call it.
void check_picture_path(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs);

}  // namespace normbake
