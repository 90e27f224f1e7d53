#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "normbake/edge.h"
#include "normbake/plane.h"

namespace normbake {

/// Supplies the values of a surface. They are doubles so that differences of any stored sample are exact.
class RowReader {
 public:
  virtual ~RowReader() = default;
  /// Fills `out` from row `y`, starting at column `x`, all inside the surface. Nodata is NaN; the rest is finite.
  virtual void read(int x, int y, std::span<double> out) = 0;
};

/// Every row in a `NormalRow` may be read this many elements past its width, so no loop needs a tail.
inline constexpr int kRowSlack = 64;

/// One row of unit vectors: X to the right, Y to the top, Z out of the image.
struct NormalRow {
  int width = 0;
  const float* x = nullptr;
  const float* y = nullptr;
  const float* z = nullptr;
  const float* mask = nullptr;       ///< 0..1: how much of the pixel has a normal
  const float* value = nullptr;      ///< the input's value, NaN at nodata; null if the input is no height
  const uint8_t* surface = nullptr;  ///< 1 at the surface pixels of 2D terrain; null otherwise
  /// The same vectors in the frame east, north, up. Null unless x, y and z are in an object's frame.
  std::array<const float*, 3> local{};
};

/// Receives rows from top to bottom. A row is valid only during the call.
using RowSink = std::function<void(int y, const NormalRow&)>;

/// What a kernel reads around the area that it bakes.
struct Footprint {
  int columns = 0;      ///< pixels read to the left and to the right
  int rows = 0;         ///< pixels read above and below
  bool corners = true;  ///< whether diagonal neighbours count
  Edges edges;
};

/// Turns a surface into normals. Any area gives exactly the pixels that a bake of the whole has there,
/// and several threads may bake areas of one kernel at once.
class Kernel {
 public:
  explicit Kernel(Size size) : size_(size) {}
  virtual ~Kernel() = default;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] virtual Footprint footprint(const Rect& area) const = 0;
  /// Working memory of one call of `bake`, as an upper bound.
  [[nodiscard]] virtual size_t scratch_bytes(const Rect& area) const = 0;
  virtual void bake(RowReader& surface, const Rect& area, const RowSink& sink) const = 0;
  /// What was suspicious about everything baked so far, or nothing.
  [[nodiscard]] virtual std::string warning() const { return {}; }

 private:
  Size size_;
};

struct Normal {
  float x = 0;
  float y = 0;
  float z = 1;
  float mask = 0;

  bool operator==(const Normal&) const = default;
};

/// Bakes `area` of `heights` into the same pixels of `out`, on the calling thread. Both planes have the
/// kernel's size; a kernel without input takes an empty `heights`. NaN and infinity are nodata.
void bake_area(const Kernel& kernel, PlaneView<const float> heights, const Rect& area, PlaneView<Normal> out);

/// Bakes the whole image, row by row, on the calling thread.
[[nodiscard]] std::vector<Normal> bake(const Kernel& kernel, PlaneView<const float> heights = {});

}  // namespace normbake
