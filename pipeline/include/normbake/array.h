#pragma once

// Bakes between the caller's arrays, whatever their type and layout. The Python module is built on this.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "normbake/job.h"
#include "normbake/options.h"

namespace normbake {

/// As NumPy describes one. Integers of 8 bytes and `long double` are read as `double`, as in files.
struct NumberType {
  enum class Kind { boolean, unsigned_integer, signed_integer, floating };

  Kind kind = Kind::floating;
  int bytes = 4;
  bool is_big_endian = false;

  bool operator==(const NumberType&) const = default;
};

struct ArrayFormat {
  Size size;
  int channels = 1;  ///< of an input: grey, grey and alpha, RGB or RGBA
  NumberType type = {};

  bool operator==(const ArrayFormat&) const = default;
};

/// Bytes from one sample to the next. Each may be negative, and in an input 0. Nothing needs to be aligned.
struct Strides {
  ptrdiff_t row = 0;
  ptrdiff_t pixel = 0;
  ptrdiff_t channel = 0;

  /// Rows from the top without gaps, with the channels interleaved.
  [[nodiscard]] static Strides packed(const ArrayFormat& format) {
    const ptrdiff_t pixel_bytes = ptrdiff_t{format.channels} * format.type.bytes;
    return {.row = format.size.width * pixel_bytes, .pixel = pixel_bytes, .channel = format.type.bytes};
  }
};

struct ArrayView {
  const void* data = nullptr;  ///< the first sample of the top left pixel
  ArrayFormat format;
  Strides strides;
};

/// Where an array lies in a larger surface, of which it is then a piece.
struct Placement {
  int x = 0;
  int y = 0;
  Size surface;
};

struct ArrayInput {
  /// They mean what a file of them would. A kernel without input takes none.
  std::optional<ArrayView> samples;
  /// One boolean for each pixel, true at nodata.
  std::optional<ArrayView> mask = {};
  /// One sample for each pixel, in place of the option's image.
  std::optional<ArrayView> roughness = {};
  /// The result then equals that of the whole surface, but for `halo` pixels along each cut.
  std::optional<Placement> placement = {};
};

/// Room for a result. It must not overlap the input.
struct ArrayTarget {
  void* data = nullptr;
  Strides strides;
};

/// Called once, from the caller's thread, when the result's format is known. It may throw.
using ProvideTarget = std::function<ArrayTarget(const ArrayFormat&)>;

struct BakeNotes {
  std::string scale;  ///< the amplitude and ground size used, in words
  std::string warning;
};

/// One job from array to array. Without the option `depth` the result is floats, and vectors are signed; with it,
/// the codes that a file would store. Of `run`, only `threads`, `memory` and `cancel` count. Throws `Error`, and may
/// then have written a part of the target.
BakeNotes bake_array(const std::string& kernel, const ArrayInput& input, const Options& options,
                     const ProvideTarget& provide_target, const RunOptions& run = {});

/// Whether `bake_array` does this on the calling thread alone.
[[nodiscard]] bool is_small_bake(const ArrayInput& input);

/// How far `bake_array` may read around a pixel, for any array.
[[nodiscard]] int halo(const std::string& kernel, const Options& options = {});

/// `kernels()`, without the options that only files have.
[[nodiscard]] std::vector<KernelInfo> array_kernels();

}  // namespace normbake
