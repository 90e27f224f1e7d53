#include "core/kernels/convert.h"

#include <algorithm>
#include <utility>

#include "core/padded_rows.h"
#include "core/rows.h"
#include "normbake/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/convert.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void to_floats(const double* HWY_RESTRICT in, int width, float* HWY_RESTRICT out) {
  for (int i = 0; i < width; ++i) out[i] = static_cast<float>(in[i]);
}

/// In place.
void renormalise(float strength, float flat_within, int width, const NormalBuffer& normals) {
  const Floats f;
  float* const xs = normals.x();
  float* const ys = normals.y();
  float* const zs = normals.z();
  float* const masks = normals.mask();
  const auto one = hn::Set(f, 1);
  for (int i = 0; i < width; i += lanes(f)) {
    const auto stored_x = hn::LoadU(f, xs + i);
    const auto stored_y = hn::LoadU(f, ys + i);
    const auto stored_z = hn::LoadU(f, zs + i);
    const auto is_flat = hn::Le(hn::Max(hn::Abs(stored_x), hn::Abs(stored_y)), hn::Set(f, flat_within));
    const auto x = hn::IfThenZeroElse(is_flat, hn::Mul(stored_x, hn::Set(f, strength)));
    const auto y = hn::IfThenZeroElse(is_flat, hn::Mul(stored_y, hn::Set(f, strength)));
    const auto square = hn::Add(dot(x, x, y, y), hn::Mul(stored_z, stored_z));

    const auto stored_square = hn::Add(dot(stored_x, stored_x, stored_y, stored_y), hn::Mul(stored_z, stored_z));
    const auto is_backdrop = hn::And(hn::Eq(hn::Abs(stored_x), one), hn::Eq(hn::Abs(stored_y), one));
    const auto has_length = hn::And(hn::Gt(stored_square, hn::Set(f, 1e-4F)), hn::Lt(stored_square, hn::Set(f, 1e30F)));
    const auto is_vector = hn::AndNot(is_backdrop, has_length);
    const auto has_direction = hn::And(is_vector, hn::Gt(square, hn::Set(f, 1e-30F)));
    const auto length = hn::Sqrt(square);
    hn::StoreU(hn::IfThenElseZero(has_direction, hn::Div(x, length)), f, xs + i);
    hn::StoreU(hn::IfThenElseZero(has_direction, hn::Div(y, length)), f, ys + i);
    hn::StoreU(hn::IfThenElse(has_direction, hn::Div(stored_z, length), one), f, zs + i);

    const auto mask = hn::LoadU(f, masks + i);
    const auto is_covered = hn::And(is_vector, hn::Gt(mask, hn::Zero(f)));
    hn::StoreU(hn::IfThenElseZero(is_covered, hn::Min(mask, one)), f, masks + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(to_floats);
HWY_EXPORT(renormalise);

namespace {

bool mostly_faces_away(const NormalRow& row) {
  constexpr int kStep = 8;
  int away = 0;
  for (int x = 0; x < row.width; x += kStep) away += row.z[x] < -0.25F && row.mask[x] > 0 ? 1 : 0;
  return 2 * away > divide_up(row.width, kStep);
}

class ConvertKernel final : public Kernel {
 public:
  ConvertKernel(Size size, ConvertSettings settings) : Kernel(size), settings_(std::move(settings)) {}

  [[nodiscard]] Footprint footprint(const Rect& /*area*/) const override { return {.edges = settings_.edges}; }

  [[nodiscard]] size_t scratch_bytes(const Rect& area) const override {
    return Rows<double>::bytes(area.width, 8) + NormalBuffer::bytes(area.width);
  }

  void bake(RowReader& surface, const Rect& area, const RowSink& sink) const override {
    const int values = settings_.stored.encoding == Encoding::xyz ? 3 : 2;
    const int count = values + (settings_.has_mask ? 1 : 0);
    std::vector<PaddedRows> channels;
    channels.reserve(count);
    for (int k = 0; k < count; ++k)
      channels.emplace_back(surface.channel(k), size(), settings_.edges, area.x, area.width);
    std::array<std::vector<double>, 3> vectors;
    for (std::vector<double>& component : vectors) component.resize(area.width);
    std::vector<double> mask(area.width, 1);
    const NormalBuffer normals(area.width);
    const std::array components{normals.x(), normals.y(), normals.z()};

    for (int y = area.y; y < area.bottom(); ++y) {
      for (int k = 0; k < values; ++k) channels[k].read(y, vectors[k].data());
      if (settings_.has_mask) channels.back().read(y, mask.data());
      settings_.stored.decode(vectors);
      for (size_t k = 0; k < vectors.size(); ++k)
        HWY_DYNAMIC_DISPATCH(to_floats)(vectors[k].data(), area.width, components[k]);
      HWY_DYNAMIC_DISPATCH(to_floats)(mask.data(), area.width, normals.mask());
      HWY_DYNAMIC_DISPATCH(renormalise)
      (static_cast<float>(settings_.strength), static_cast<float>(settings_.flat_within), area.width, normals);
      if (!settings_.if_facing_away.empty() && mostly_faces_away(normals.row())) throw Error(settings_.if_facing_away);
      reflect_beyond_borders(area, y, normals);
      sink(y, normals.row());
    }
  }

 private:
  /// A mirrored slope leans the other way.
  void reflect_beyond_borders(const Rect& area, int y, const NormalBuffer& normals) const {
    if (settings_.edges.x.first == Edge::mirror) {
      if (area.x < 0) normals.x()[0] *= -1;
      if (area.right() > size().width) normals.x()[area.width - 1] *= -1;
    }
    if (settings_.edges.y.first == Edge::mirror && (y < 0 || y >= size().height))
      std::transform(normals.y(), normals.y() + area.width, normals.y(), std::negate());
  }

  ConvertSettings settings_;
};

}  // namespace

std::unique_ptr<Kernel> convert_kernel(Size size, const ConvertSettings& settings) {
  return std::make_unique<ConvertKernel>(size, settings);
}

}  // namespace normbake
#endif
