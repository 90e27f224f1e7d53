#include "pipeline/surface/survey/channel_evidence.h"

#include <cmath>

#include "pipeline/surface/interpretation.h"

namespace normbake {

ChannelEvidence::ChannelEvidence(const ImageFile& model, bool count_bends)
    : model_(model),
      alpha_(find_channel(model.metadata, "a")),
      rgb_{find_channel(model.metadata, "r"), find_channel(model.metadata, "g"), find_channel(model.metadata, "b")} {
  for (int index = 0; index < model.layout.channels; ++index) {
    if (index != model.metadata.mask_channel) channels.push_back({index});
  }
  if (!count_bends || model.layout.type != SampleType::u8 || channels.size() > 4) return;
  for (const Channel& high : channels) {
    for (const Channel& low : channels) {
      if (high.index != low.index) byte_pairs.push_back({high.index, low.index});
    }
  }
}

const ChannelEvidence::Channel* ChannelEvidence::find(int index) const {
  const auto found = std::ranges::find(channels, index, &Channel::index);
  return found == channels.end() ? nullptr : &*found;
}

bool ChannelEvidence::add(const Patch& patch) {
  Planes planes(model_.layout.channels);
  for (const Channel& channel : channels) {
    const bool is_alike = patch.file.metadata.channel_names == model_.metadata.channel_names;
    const int own =
        is_alike ? channel.index : find_channel(patch.file.metadata, model_.metadata.channel_names[channel.index]);
    if (own < 0 && channel.index != alpha_) return !patch.is_uniform;
    // A tile that is opaque throughout is often saved without alpha.
    planes[channel.index] = own >= 0 ? patch.values(unit_recipe(patch.file, own))
                                     : std::vector<double>(patch.is_uniform ? 1 : patch.size.pixels(), 1);
  }
  for (Channel& channel : channels) channel.range.include(range_of(planes[channel.index]));
  if (alpha_ >= 0) add_alpha(planes, patch.is_uniform ? static_cast<double>(patch.size.pixels()) : 1);
  if (patch.is_uniform) return false;
  if (rgb_[0] >= 0 && rgb_[1] >= 0) add_vectors(planes, patch.size);
  if (!byte_pairs.empty()) add_bends(planes, patch.size);
  return true;
}

void ChannelEvidence::add_alpha(const Planes& planes, double weight) {
  constexpr double kRounding = 1e-9;
  const std::vector<double>& alpha = planes[alpha_];
  const std::vector<double>& colour = planes[channels[0].index];
  for (size_t i = 0; i < alpha.size(); ++i) {
    if (alpha[i] != colour[i]) transparency.unlike_colour += weight;
    if (alpha[i] == 0) {
      transparency.clear += weight;
      transparency.hides_heights |= colour[i] > kRounding && colour[i] < 1 - kRounding;
      continue;
    }
    (alpha[i] < 1 - kRounding ? transparency.partial : transparency.opaque) += weight;
    for (Channel& channel : channels) {
      const double value = planes[channel.index][i];
      if (!std::isnan(value)) channel.visible.include({value, value});
    }
  }
}

void ChannelEvidence::add_vectors(const Planes& planes, Size size) {
  const std::vector<double>& red = planes[rgb_[0]];
  const std::vector<double>& green = planes[rgb_[1]];
  for (size_t i = 1; i < red.size(); ++i) {
    if (i % size.width == 0 || (red[i] == red[i - 1] && green[i] == green[i - 1])) continue;
    const double x = 2 * red[i] - 1;
    const double y = 2 * green[i] - 1;
    const double z = rgb_[2] >= 0 ? 2 * planes[rgb_[2]][i] - 1 : -1;
    const double length = std::sqrt(x * x + y * y + z * z);
    if (std::isnan(length)) continue;
    vectors.count += 1;
    vectors.x += x;
    vectors.y += y;
    vectors.xx += x * x;
    vectors.yy += y * y;
    vectors.xy += x * y;
    vectors.exactly_unit += std::abs(length - 1) < 0.01 ? 1 : 0;
    vectors.nearly_unit += std::abs(length - 1) < 0.1 && z > 0 ? 1 : 0;
    vectors.in_disc += x * x + y * y < 1.02 ? 1 : 0;
  }
}

void ChannelEvidence::add_bends(const Planes& planes, Size size) {
  std::array<double, 5> bends{};  // by channel index, in codes
  std::array<double, 5> steps{};
  const auto add_at = [&](int middle, int stride) {
    for (Channel& channel : channels) {
      const double* at = &planes[channel.index][middle];
      steps[channel.index] = 255 * (at[stride] - at[0]);
      bends[channel.index] = 255 * (at[stride] - 2 * at[0] + at[-stride]);
      channel.bends += bends[channel.index] * bends[channel.index];
    }
    for (BytePair& pair : byte_pairs) {
      pair.bend_products += bends[pair.high] * bends[pair.low];
      const bool opposed = steps[pair.high] * steps[pair.low] < 0;
      if (opposed && std::abs(steps[pair.high]) < 1.5 && std::abs(steps[pair.low]) > 128) pair.wraps += 1;
    }
    bend_count_ += 1;
  };
  for (int y = 1; y + 1 < size.height; ++y) {
    for (int x = 1; x + 1 < size.width; ++x) {
      add_at(y * size.width + x, 1);
      add_at(y * size.width + x, size.width);
    }
  }
}

bool ChannelEvidence::carries(const BytePair& pair) const {
  const double low_bends = find(pair.low)->bends;
  if (pair.wraps < 2) return false;
  // Fit 256 times the high byte's bends as a multiple of the low byte's. For one smooth number they cancel: -1.
  const double factor = 256 * pair.bend_products / low_bends;
  const double unexplained = std::max(0.0, 256 * 256 * find(pair.high)->bends - factor * factor * low_bends);
  const double standard_error = std::sqrt(unexplained / bend_count_ / low_bends);
  return std::abs(factor + 1) < 0.5 && standard_error < 0.15;
}

bool ChannelEvidence::is_noise(const Channel& channel) const {
  constexpr double kBendOfNoise = 181;  // the root mean square, for random bytes
  return channel.bends > 0.7 * kBendOfNoise * kBendOfNoise * bend_count_;
}

}  // namespace normbake
