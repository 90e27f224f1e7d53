// Archives whose tiles are their own addresses, as text, read back by the makers' library.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "pipeline/formats/pmtiles/pmtiles_writer.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

struct Tile {
  uint64_t id = 0;
  std::string text;
};

Tile tile_at(int zoom, uint32_t x, uint32_t y) {
  return {.id = pmtiles_id(zoom, x, y), .text = fmt::format("{}/{}/{}", zoom, x, y)};
}

/// Row by row, which is not the order of their ids.
std::vector<Tile> whole_zooms(int lowest, int highest) {
  std::vector<Tile> tiles;
  for (int zoom = lowest; zoom <= highest; ++zoom) {
    const uint32_t side = 1U << static_cast<unsigned>(zoom);
    for (uint32_t i = 0; i < side * side; ++i) tiles.push_back(tile_at(zoom, i % side, i / side));
  }
  return tiles;
}

void write_archive(const Path& path, const std::vector<Tile>& tiles, const PmtilesDescription& description = {}) {
  OutputFile file(path);
  PmtilesWriter writer(file, description);
  for (const Tile& tile : tiles) writer.add(tile.id, bytes_of(tile.text));
  writer.finish();
  file.commit();
}

class Pmtiles : public Workspace {
 protected:
  static std::string read(const std::string& arguments) {
    return ok("$project/tests/support/read_pmtiles " + arguments);
  }
};

TEST_F(Pmtiles, EveryTileIsFoundInAnyOrder) {
  std::vector<Tile> tiles = whole_zooms(1, 4);
  tiles.push_back(tile_at(22, 4'000'001, 123'456));
  write_archive("by_rows.pmtiles", tiles);
  std::ranges::sort(tiles, {}, &Tile::id);
  write_archive("by_ids.pmtiles", tiles);
  for (const std::string name : {"by_rows", "by_ids"}) {
    read(fmt::format("{0}.pmtiles {0}/", name));
    ASSERT_EQ(files_in(name).size(), tiles.size());
    for (const Tile& tile : tiles) ASSERT_EQ(read_text(fmt::format("{}/{}.png", name, tile.text)), tile.text);
  }
  const std::string fields = " | jq -c '[.clustered, .minZoom, .maxZoom, .numAddressedTiles, .leafDirectoryLength]'";
  EXPECT_EQ(read("by_rows.pmtiles" + fields), "[false,1,22,341,0]\n");
  EXPECT_EQ(read("by_ids.pmtiles" + fields), "[true,1,22,341,0]\n");
}

TEST_F(Pmtiles, ManyTilesGoIntoLeaves) {
  write_archive("a.pmtiles", whole_zooms(0, 7));
  EXPECT_EQ(read("a.pmtiles | jq '.leafDirectoryLength > 0'"), "true\n");
  EXPECT_EQ(read("a.pmtiles 0/0/0 6/63/0 7/0/0 7/77/101 7/127/0 8/0/0"),
            "0/0/0\n6/63/0\n7/0/0\n7/77/101\n7/127/0\nnone\n");
}

TEST_F(Pmtiles, LeavesGrowUntilTheRootFits) {
  std::mt19937 random(1);
  PmtilesEntries tiles;
  for (uint64_t id = 0; tiles.size() < 100'000; id += 1 + random() % 1000) tiles.push_back({.id = id, .size = 1});
  ASSERT_GT(pmtiles_directories(tiles, 1000).root.size(), 100);
  EXPECT_LE(pmtiles_directories(tiles, 100).root.size(), 100);
}

TEST_F(Pmtiles, DescribesItsTiles) {
  PmtilesDescription description{.tile_type = PmtilesDescription::TileType::webp,
                                 .name = "a \"b\"\n\xff",
                                 .encoding = "terrarium",
                                 .west = -8,
                                 .south = 46.5,
                                 .east = 7,
                                 .north = 47};
  write_archive("a.pmtiles", whole_zooms(2, 2), description);
  const std::string place = " | jq -c '[.minLon, .minLat, .maxLon, .maxLat, .centerLon, .centerLat, .centerZoom]'";
  EXPECT_EQ(read("a.pmtiles" + place), "[-8,46.5,7,47,-0.5,46.75,2]\n");
  EXPECT_EQ(read("a.pmtiles | jq -ac '[.tileType, .metadata.name, .metadata.encoding]'"),
            R"([4,"a \"b\"\n\ufffd","terrarium"])"
            "\n");
  description.west = 178;
  for (const double east : {184, -176}) {
    description.east = east;
    write_archive("a.pmtiles", whole_zooms(2, 2), description);
    EXPECT_EQ(read("a.pmtiles" + place), "[-180,46.5,180,47,-179,46.75,2]\n");
  }
}

TEST_F(Pmtiles, StoredTilesGiveTheSameBytes) {
  std::vector<Tile> tiles = whole_zooms(0, 2);
  std::string piece = "before";
  std::vector<PmtilesWriter::StoredTile> stored;
  for (Tile& tile : tiles) {
    while (tile.text.size() < 300'000) tile.text += tile.text;
    piece += tile.text;
    stored.push_back({.id = tile.id, .size = static_cast<uint32_t>(tile.text.size())});
  }
  write_archive("direct.pmtiles", tiles);
  write_text("piece", piece);
  OutputFile file("joined.pmtiles");
  PmtilesWriter writer(file, {});
  writer.add(tiles[0].id, bytes_of(tiles[0].text));
  writer.add_stored(std::span(stored).subspan(1), File::for_reading("piece"), piece.find('0') + stored[0].size);
  writer.finish();
  file.commit();
  ok("cmp direct.pmtiles joined.pmtiles");
}

TEST_F(Pmtiles, NoTilesAndRepeatedTilesAreErrors) {
  EXPECT_THROW(write_archive("a.pmtiles", {}), Error);
  EXPECT_THROW(write_archive("a.pmtiles", {tile_at(1, 0, 1), tile_at(1, 0, 1)}), Error);
  EXPECT_THAT(files_in("."), testing::IsEmpty());
}

}  // namespace
}  // namespace normbake::test
