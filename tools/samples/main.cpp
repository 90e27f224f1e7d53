// Generates the inputs of the examples in configs/, or one input of the benchmarks.
#include <fmt/core.h>

#include <cstdio>
#include <span>

#include "tools/samples/image_io.h"
#include "tools/samples/repeated_tiff.h"
#include "tools/samples/surfaces.h"

namespace normbake::samples {
namespace {

using Path = std::filesystem::path;

Image surface(std::string_view kind, Size size, std::string type = "uint16", uint32_t seed = 1) {
  return {size, 1, make_surface(kind, size, seed), std::move(type)};
}

/// Tiles of `side` that share their edge samples.
void write_tiles(const Path& folder, const Image& whole, int side) {
  for (int y = 0; y * (side - 1) + side <= whole.size.height; ++y) {
    for (int x = 0; x * (side - 1) + side <= whole.size.width; ++x) {
      write_image(folder / fmt::format("height_x{}_y{}.png", x, y),
                  whole.cut({x * (side - 1), y * (side - 1), side, side}));
    }
  }
}

void write_examples(const Path& folder) {
  write_image(folder / "textures/ground/stones_height.png", surface("stones", {1024, 1024}));
  write_image(folder / "textures/walls/panels_height.png", surface("panels", {512, 512}, "uint8"));
  write_image(folder / "moon.png", surface("planet", {1024, 512}));
  write_image(folder / "level.png", surface("level", {512, 256}, "uint8", 5));
  write_raw(folder / "unity/terrain.raw", surface("rough", {513, 513}), 65535, false);
  write_tiles(folder / "unreal", surface("rough", {1009, 1009}), 505);
  const Image land = surface("rough", {2401, 1201});
  write_raw(folder / "srtm/N46E007.hgt", land.cut({0, 0, 1201, 1201}), 4000, true);
  write_raw(folder / "srtm/N46E008.hgt", land.cut({1200, 0, 1201, 1201}), 4000, true);
}

/// KIND WIDTH HEIGHT TYPE TILE COMPRESSION COUNT PATH
void write_inputs(std::span<const std::string> words) {
  const int count = std::stoi(words[6]);
  for (int index = 0; index < count; ++index) {
    Image image = surface(words[0], {std::stoi(words[1]), std::stoi(words[2])}, words[3], index + 1);
    const Path path = fmt::format(fmt::runtime(words[7]), index);
    if (!path.has_extension()) return write_tiles(path, image, std::stoi(words[4]));
    image.tile = std::stoi(words[4]);
    image.attributes["compression"] = words[5];
    write_image(path, image);
  }
}

}  // namespace
}  // namespace normbake::samples

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 1 && !words[0].starts_with('-')) {
    normbake::samples::write_examples(words[0]);
  } else if (words.size() == 3 && words[0] == "repeat") {
    normbake::samples::write_repeated_tiff(words[2], std::stoi(words[1]));
  } else if (words.size() == 8) {
    normbake::samples::write_inputs(words);
  } else {
    std::fputs(
        "usage: normbake-samples FOLDER\n"
        "       normbake-samples KIND WIDTH HEIGHT TYPE TILE COMPRESSION COUNT PATH\n"
        "       normbake-samples repeat TILES PATH\n"
        "The first writes the inputs of the example jobs. In PATH, {} counts the files; a PATH without an\n"
        "extension is a folder for PNG tiles of TILE pixels that share their edges.\n",
        stderr);
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
