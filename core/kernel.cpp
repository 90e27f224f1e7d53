#include "normbake/kernel.h"

#include <cstdint>

#include "core/samples.h"
#include "normbake/error.h"

namespace normbake {
namespace {

class PlaneReader final : public RowReader {
 public:
  PlaneReader(PlaneView<const float> plane, Size expected) : plane_(plane), fits_(plane.size == expected) {}

  void read(int x, int y, std::span<double> out) override {
    if (!fits_) throw Error("the heights do not have the size that the kernel was made for");
    read_samples(reinterpret_cast<const std::byte*>(plane_.row(y) + x), recipe_, out);
  }

 private:
  PlaneView<const float> plane_;
  bool fits_;
  SampleRecipe recipe_{.type = SampleType::f32};
};

}  // namespace

void bake_area(const Kernel& kernel, PlaneView<const float> heights, const Rect& area, PlaneView<Normal> out) {
  if (out.size != kernel.size() || area.clipped(Rect::of(out.size)) != area) {
    throw Error("the output must have the kernel's size and contain the area");
  }
  if (area.empty()) return;
  PlaneReader reader(heights, kernel.size());
  kernel.bake(reader, area, [&](int y, const NormalRow& row) {
    Normal* normals = out.row(y) + area.x;
    for (int i = 0; i < row.width; ++i) normals[i] = {row.x[i], row.y[i], row.z[i], row.mask[i]};
  });
}

std::vector<Normal> bake(const Kernel& kernel, PlaneView<const float> heights) {
  std::vector<Normal> normals(kernel.size().pixels());
  bake_area(kernel, heights, Rect::of(kernel.size()), {normals.data(), kernel.size()});
  return normals;
}

}  // namespace normbake
