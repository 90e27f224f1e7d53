#include "tools/samples/surfaces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <string>

namespace normbake::samples {
namespace {

using Values = std::vector<float>;

/// In 0..1, the same on every machine.
float noise(uint32_t x, uint32_t y, uint32_t seed) {
  uint32_t bits = x * 0x9e3779b1U ^ y * 0x85ebca77U ^ seed * 0xc2b2ae3dU;
  bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
  bits = (bits ^ bits >> 12U) * 0x297a2d39U;
  return static_cast<float>((bits ^ bits >> 15U) >> 8U) / (1U << 24U);
}

template <class Function>
Values tabulate(Size size, const Function& value_at) {
  Values values(size.pixels());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) values[static_cast<size_t>(y) * size.width + x] = value_at(x, y);
  }
  return values;
}

Values stretched(Values values) {
  const auto [least, most] = std::ranges::minmax(values);
  for (float& value : values) value = (value - least) / std::max(most - least, 1e-9F);
  return values;
}

/// Doubles a tiling grid by cubic interpolation, again and again, adding noise whose size follows the cell's to
/// the power `smoothness`.
Values fractal(Size size, double smoothness, uint32_t seed) {
  std::vector<Size> levels{size};
  while (std::max(levels.back().width, levels.back().height) > 2)
    levels.push_back({divide_up(levels.back().width, 2), divide_up(levels.back().height, 2)});
  Size coarse{1, 1};
  Values values(1);
  const auto doubled = [](int index, int count, const auto& at) {
    const int i = index / 2;
    return index % 2 == 0
               ? at(i)
               : (9 * (at(i) + at((i + 1) % count)) - at((i + count - 1) % count) - at((i + 2) % count)) / 16;
  };
  for (auto level = static_cast<uint32_t>(levels.size()); level-- > 0;) {
    const Size fine = levels[level];
    const auto amplitude = static_cast<float>(std::exp2(smoothness * level));
    const Values wide = tabulate({fine.width, coarse.height}, [&](int x, int y) {
      return doubled(x, coarse.width, [&](int i) { return values[static_cast<size_t>(y) * coarse.width + i]; });
    });
    values = tabulate(fine, [&](int x, int y) {
      return doubled(y, coarse.height, [&](int i) { return wide[static_cast<size_t>(i) * fine.width + x]; }) +
             amplitude * (noise(x, y, seed * 32 + level) - 0.5F);
    });
    coarse = fine;
  }
  return stretched(std::move(values));
}

Values stones(Size size, uint32_t seed) {
  constexpr int kCells = 7;
  const Values grain = fractal(size, 0.7, seed);
  return stretched(tabulate(size, [&](int x, int y) {
    const float u = static_cast<float>(x) * kCells / static_cast<float>(size.width) + 1;
    const float v = static_cast<float>(y) * kCells / static_cast<float>(size.height) + 1;
    std::array<float, 9> distances{};
    for (int k = 0; k < 9; ++k) {
      const int column = static_cast<int>(u) + k % 3 - 1;
      const int row = static_cast<int>(v) + k / 3 - 1;
      const auto jitter = [&](uint32_t axis) {
        return 0.15F + 0.7F * noise(column % kCells, row % kCells, seed + axis);
      };
      distances[k] = std::hypot(static_cast<float>(column) + jitter(0) - u, static_cast<float>(row) + jitter(1) - v);
    }
    std::partial_sort(distances.begin(), distances.begin() + 2, distances.end());
    return std::tanh(4 * (distances[1] - distances[0])) + 0.9F * grain[static_cast<size_t>(y) * size.width + x];
  }));
}

Values panels(Size size, uint32_t seed) {
  constexpr int kWidth = 128;
  constexpr int kHeight = 64;
  return tabulate(size, [&](int x, int y) {
    const int shifted = (x + y / kHeight % 2 * kWidth / 2) % size.width;
    const int to_edge =
        std::min({shifted % kWidth, kWidth - 1 - shifted % kWidth, y % kHeight, kHeight - 1 - y % kHeight});
    return static_cast<float>(std::clamp(to_edge - 2, 0, 3)) / 3 *
           (0.5F + 0.5F * noise(shifted / kWidth, y / kHeight, seed));
  });
}

Values islands(Size size, uint32_t seed) {
  Values values = fractal(size, 0.9, seed);
  Values sample;
  for (size_t i = 0; i < values.size(); i += 97) sample.push_back(values[i]);
  std::ranges::sort(sample);
  const float sea = sample[sample.size() * 4 / 5];
  std::ranges::replace_if(
      values, [&](float value) { return value < sea; }, std::numeric_limits<float>::quiet_NaN());
  return values;
}

Values planet(Size size, uint32_t seed) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const auto direction = [](float longitude, float latitude) {
    return std::array{std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
                      std::sin(latitude)};
  };
  std::vector<std::pair<std::array<float, 3>, float>> craters;
  for (uint32_t i = 0; i < 250; ++i) {
    craters.emplace_back(direction(2 * kPi * noise(i, 0, seed), std::asin(2 * noise(i, 1, seed) - 1)),
                         0.025F / (0.08F + noise(i, 2, seed)));
  }
  const Values grain = fractal(size, 0.8, seed);
  return stretched(tabulate(size, [&](int x, int y) {
    const float latitude = kPi / 2 - kPi * (static_cast<float>(y) + 0.5F) / static_cast<float>(size.height);
    const auto here = direction(2 * kPi * (static_cast<float>(x) + 0.5F) / static_cast<float>(size.width), latitude);
    float height = 0.25F * std::cos(latitude) * grain[static_cast<size_t>(y) * size.width + x];
    for (const auto& [centre, radius] : craters) {
      const float squared =
          2 * (1 - here[0] * centre[0] - here[1] * centre[1] - here[2] * centre[2]) / (radius * radius);
      if (squared < 3) height += radius * std::min(squared - 0.75F, 0.0625F * (3 - squared) * (3 - squared));
    }
    return height;
  }));
}

Values level(Size size, uint32_t seed) {
  const Values rock = fractal(size, 1.0, seed);
  return tabulate(size, [&](int x, int y) {
    const float depth = static_cast<float>(y) / static_cast<float>(size.height);
    return std::sin(9 * rock[static_cast<size_t>(y) * size.width + x]) + 3 * depth < 1.5F ? 1.0F : 0.0F;
  });
}

}  // namespace

Values make_surface(std::string_view kind, Size size, uint32_t seed) {
  if (kind == "rough") return fractal(size, 0.9, seed);
  if (kind == "smooth") return fractal(size, 1.7, seed);
  if (kind == "stones") return stones(size, seed);
  if (kind == "panels") return panels(size, seed);
  if (kind == "islands") return islands(size, seed);
  if (kind == "planet") return planet(size, seed);
  if (kind == "level") return level(size, seed);
  throw std::invalid_argument("no surface is called " + std::string(kind));
}

}  // namespace normbake::samples
