# yaml-language-server: $schema=job.schema.json
# Tiling textures: three files from one pass over each height map.
defaults:
  edge: wrap
  amplitude: 3%
jobs:
  - kernel: planar
    input: input/textures/**/{name}_height.png
    outputs:
      - build/{dir}/{name}_normal.png
      - path: build/{dir}/{name}_normal.exr
        range: signed
      - path: build/{dir}/{name}_normal.dds
        convention: directx
