# yaml-language-server: $schema=job.schema.json
# Tiles of 129 x 129 for an engine that streams terrain. Level 0 is the finest, and the last level is one tile.
jobs:
  - kernel: planar
    input: input/unreal/height_x{x}_y{y}.png
    overlap: 1
    amplitude: 512
    pixel_size: 1
    tile_size: 128
    tile_border: 0,1 # a tile's last column and row are its neighbours' first
    outputs: build/quadtree/{level}/{x}_{y}.png
