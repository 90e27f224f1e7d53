# yaml-language-server: $schema=job.schema.json
# A georeferenced TIFF with mips is a Cloud Optimized GeoTIFF, which clients read in parts from a plain web server.
jobs:
  - kernel: planar
    input: input/srtm/*.hgt
    mosaic: true
    mips: true
    outputs:
      - path: build/cog/normals.tif
        depth: 8
      - path: build/cog/shade.tif
        map: hillshade
