// How tiles make a surface, and how an output is cut into tiles.
#include "pipeline/formats/decoder.h"
#include "pipeline/options/shared_options.h"

namespace normbake {

std::vector<SharedOption> tile_options() {
  using enum Option::Group;
  using enum SharedOption::Needs;
  // clang-format off
  return {
    shared("mosaic", tiles, an_input, boolean_type(), NORMBAKE_FIELD(tiles.mosaic), "false",
        "The inputs are georeferenced tiles of one surface."),
    shared("overlap", tiles, an_input, integer_type(0, 4096), NORMBAKE_FIELD(tiles.overlap), "(what the tiles' edges show)",
        "How many edge samples neighbouring tiles of a pattern share: 1 for tiles of 2^n + 1."),
    shared("flip_tile_y", tiles, an_input, boolean_type(), NORMBAKE_FIELD(tiles.flip_tile_y), "false",
        "A pattern's {y} counts from the bottom."),
    shared("tile_size", tiles, nothing, integer_type(16, kMaxSide), NORMBAKE_FIELD(tiles.tile_size), "(none)",
        "Cuts outputs whose path has {x} and {y} into tiles of this many pixels a side."),
  };
  // clang-format on
}

}  // namespace normbake
