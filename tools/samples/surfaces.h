#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "normbake/plane.h"

namespace normbake::samples {

/// Values in 0..1, row by row, of one of these:
///
/// - `rough`: steep fractal terrain, whose normals barely compress
/// - `smooth`: rolling hills
/// - `stones`: a cobbled texture
/// - `panels`: flat plates with hard edges
/// - `islands`: `rough`, mostly under a sea of NaN
/// - `planet`: an equirectangular cratered moon
/// - `level`: 2D terrain with caves; 1 is air
///
/// The first five tile.
[[nodiscard]] std::vector<float> make_surface(std::string_view kind, Size size, uint32_t seed = 1);

}  // namespace normbake::samples
