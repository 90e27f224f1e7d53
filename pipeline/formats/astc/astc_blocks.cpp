#include "pipeline/formats/astc/astc_blocks.h"

#include <astcenc.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "normbake/error.h"

namespace normbake {
namespace {

constexpr astcenc_swizzle kAsTheyAre{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

void check(astcenc_error status) {
  if (status == ASTCENC_ERR_OUT_OF_MEM) throw std::bad_alloc();
  if (status != ASTCENC_SUCCESS) throw Error(std::string("libastcenc failed: ") + astcenc_get_error_string(status));
}

struct FreeContext {
  void operator()(astcenc_context* context) const { astcenc_context_free(context); }
};

/// The calling thread's own. It is kept, since making one takes as long as encoding hundreds of blocks.
astcenc_context* context_for(float preset, unsigned flags) {
  thread_local std::map<std::pair<float, unsigned>, std::unique_ptr<astcenc_context, FreeContext>> contexts;
  auto& context = contexts[{preset, flags}];
  if (!context) {
    astcenc_config config{};
    check(astcenc_config_init(ASTCENC_PRF_LDR, 4, 4, 1, preset, flags, &config));
    // Trying four partitions takes over a quarter of the time, and lowers a normal map's error by 0.2% at most.
    config.tune_partition_count_limit = std::min(config.tune_partition_count_limit, 3U);
    astcenc_context* made = nullptr;
    check(astcenc_context_alloc(&config, 1, &made));
    context.reset(made);
  }
  return context.get();
}

/// Blocks that follow each other in memory are an image one block wide. `slice` outlives it.
astcenc_image column_of_blocks(void*& slice, int blocks) {
  return {.dim_x = 4, .dim_y = 4U * blocks, .dim_z = 1, .data_type = ASTCENC_TYPE_F32, .data = &slice};
}

}  // namespace

void normbake_encode_astc(float* texels, int blocks, bool is_vector, Effort effort, std::byte* out) {
  const float preset = effort == Effort::thorough ? ASTCENC_PRE_THOROUGH : ASTCENC_PRE_MEDIUM;
  // The first flag leaves out the tables that only other encoders' blocks need.
  const unsigned flags = ASTCENC_FLG_SELF_DECOMPRESS_ONLY | (is_vector ? ASTCENC_FLG_MAP_NORMAL : 0);
  void* slice = texels;
  astcenc_image image = column_of_blocks(slice, blocks);
  check(astcenc_compress_image(context_for(preset, flags), &image, &kAsTheyAre, reinterpret_cast<uint8_t*>(out),
                               static_cast<size_t>(blocks) * kAstcBlockBytes, 0));
}

bool normbake_decode_astc(const std::byte* bytes, int blocks, float* texels) {
  astcenc_context* context = context_for(ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY);
  void* slice = texels;
  astcenc_image image = column_of_blocks(slice, blocks);
  check(astcenc_decompress_image(context, reinterpret_cast<const uint8_t*>(bytes),
                                 static_cast<size_t>(blocks) * kAstcBlockBytes, &image, &kAsTheyAre, 0));
  check(astcenc_decompress_reset(context));
  // An invalid block comes out as NaN.
  return std::none_of(texels, texels + blocks * kAstcBlockFloats, [](float value) { return std::isnan(value); });
}

}  // namespace normbake
