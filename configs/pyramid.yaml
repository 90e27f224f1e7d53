# yaml-language-server: $schema=job.schema.json
# Tiles for a web map, from one read of the terrain. Without `zoom`, they go as deep as the data.
jobs:
  - kernel: planar
    input: input/srtm/*.hgt
    mosaic: true
    zoom: 6,10
    outputs:
      - path: build/pyramid/shade/{z}/{x}/{y}.png # with shade/tiles.json
        map: hillshade
      - path: build/pyramid/heights.pmtiles       # for 3D terrain
        map: height
        encoding: terrarium
      - build/pyramid/normals.pmtiles
