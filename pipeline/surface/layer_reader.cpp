#include "pipeline/surface/layer_reader.h"

#include <cmath>

#include "core/resample/blend.h"
#include "core/resample/voids.h"

namespace normbake {
namespace {

/// The cover of pixel `i` of a row, of whose box a share is void. The filter's box is never smaller than a sample, and
/// would round off corners. So the sample under the pixel's centre decides, but a large box may outvote a void.
float cover_of(double void_share, const RowPath& path, int i, const SampleWindow& voids) {
  constexpr double kRounding = 1e-6;
  if (void_share < kRounding) return 1;
  if (void_share > 1 - kRounding) return 0;
  const double s = (path.first + i) * path.step;
  const auto column = static_cast<ptrdiff_t>(std::floor(path.x.centre.at(s) + kRounding)) - voids.area.x;
  const auto row = static_cast<ptrdiff_t>(std::floor(path.y.centre.at(s) + kRounding)) - voids.area.y;
  const auto cover = static_cast<float>(1 - void_share);
  if (voids.samples[row * voids.area.width + column] == 0) return std::max(cover, 0.5F);
  const bool is_point = path.x.filter.widest == 1 && path.y.filter.widest == 1;
  const bool is_halved = std::abs(void_share - 0.5) < kRounding;
  return is_point && !is_halved ? std::min(cover, 0.499F) : cover;
}

}  // namespace

void LayerReader::read(const Rect& area, std::span<double> values, std::span<float> cover) {
  if (layer_.offset()) return copy(area, values, cover);
  if (cover.empty()) std::ranges::fill(values, kNodata);
  layer_.visit_pieces(area, [&](const Cell& cell, const Rect& piece) {
    const size_t corner = static_cast<size_t>(piece.y - area.y) * area.width + (piece.x - area.x);
    resample(cell, piece, {&values[corner], piece.size(), area.width},
             {cover.empty() ? nullptr : &cover[corner], piece.size(), area.width});
  });
}

void LayerReader::copy(const Rect& area, std::span<double> values, std::span<float> cover) {
  const auto [right, down] = layer_.offset().value();
  const size_t width = area.width;
  for (int y = 0; y < area.height; ++y)
    layer_.endless().read(*rows_, area.x + right, area.y + y + down, values.subspan(y * width, width));
  for (size_t i = 0; i < cover.size(); ++i) {
    cover[i] = std::isnan(values[i]) ? 0 : 1;
    values[i] = std::isnan(values[i]) ? 0 : values[i];
  }
}

void LayerReader::resample(const Cell& cell, const Rect& piece, PlaneView<double> values, PlaneView<float> cover) {
  const size_t width = piece.width;
  Rect area = PlacedLayer::taps_of(cell, piece);
  std::span<double> samples = load(area);
  const bool is_complete = !has_voids(samples);
  if (!is_complete) {
    if (range_of(samples).empty()) return;
    // Voids are dear, and most lie at one end of a long piece.
    constexpr int kShortPiece = 48;
    if (piece.width > kShortPiece) {
      for (int x = 0; x < piece.width; x += kShortPiece) {
        const Rect part = Rect{piece.x + x, piece.y, kShortPiece, piece.height}.clipped(piece);
        resample(cell, part, {values.data + x, part.size(), values.stride},
                 {cover.data != nullptr ? cover.data + x : nullptr, part.size(), cover.stride});
      }
      return;
    }
    area = PlacedLayer::surroundings_of(cell, piece);
    samples = load(area);
    voids_.resize(samples.size() + kWindowSlack);
    for (size_t i = 0; i < samples.size(); ++i) voids_[i] = std::isnan(samples[i]) ? 1 : 0;
    continue_into_voids(samples, area.size(), PlacedLayer::reach_of(cell));
  }
  std::vector<double> void_shares(is_complete ? 0 : width);
  for (int y = 0; y < piece.height; ++y) {
    RowPath path = cell.path_of(piece.x, piece.y + y);
    filter_row({samples.data(), area}, path, {values.row(y), width});
    if (is_complete) {
      if (cover.data != nullptr) std::fill_n(cover.row(y), width, 1.0F);
      continue;
    }
    const SampleWindow voids{voids_.data(), area};
    path.x.filter.curve = path.y.filter.curve = Curve::linear;
    filter_row(voids, path, void_shares);
    for (int i = 0; i < piece.width; ++i) {
      const float share = cover_of(void_shares[i], path, i, voids);
      if (cover.data != nullptr) {
        cover.row(y)[i] = share;
      } else if (share < kLeastCover) {
        values.row(y)[i] = kNodata;
      }
    }
  }
}

std::span<double> LayerReader::load(const Rect& area) {
  const size_t width = area.width;
  const size_t count = area.size().pixels();
  if (samples_.size() < count + kWindowSlack) samples_.resize(count + kWindowSlack);
  std::fill_n(&samples_[count], kWindowSlack, 0);
  const int factor = layer_.sampling().reduction;
  for (int y = 0; y < area.height; ++y) {
    const std::span<double> row(&samples_[y * width], width);
    if (factor == 1) {
      layer_.endless().read(*rows_, area.x, area.y + y, row);
      continue;
    }
    constexpr int kMostPixels = 1 << 17;
    const size_t batch = std::max(1, kMostPixels / factor / factor);
    for (size_t done = 0; done < width; done += batch) {
      const std::span<double> part = row.subspan(done, std::min(batch, width - done));
      const size_t length = part.size() * factor;
      unreduced_.resize(length * factor);
      for (int k = 0; k < factor; ++k) {
        layer_.endless().read(*rows_, (area.x + static_cast<int>(done)) * factor, (area.y + y) * factor + k,
                              {&unreduced_[k * length], length});
      }
      reduce_rows(unreduced_, factor, part);
    }
  }
  return {samples_.data(), count};
}

}  // namespace normbake
