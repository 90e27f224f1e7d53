# yaml-language-server: $schema=job.schema.json
# A material library: every height map gets a normal map for three targets, and a few materials differ from the rest.
jobs:
  - kernel: planar
    input: input/textures/**/{name}_height.{png,tga,tif}
    exclude: ['*_old_*', '**/wip/']
    edge: wrap
    amplitude: 2%
    outputs:
      - build/materials/source/{dir}/{name}_normal.png
      - build/materials/web/{dir}/{name}_normal.ktx2
      - path: build/materials/unreal/{dir}/T_{name}_N.dds
        convention: unreal
    overrides:                         # the last match wins
      - match: input/textures/walls/   # a whole folder
        amplitude: 1%
      - match: panels_*                # 8-bit heights, whose steps would show
        blur: 1
      - match: stones_*
        amplitude: 4%
        detail: [{blur: 0, weight: 1}, {blur: 6, weight: 2}]
