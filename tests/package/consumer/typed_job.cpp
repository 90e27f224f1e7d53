#include <normbake/image.h>
#include <normbake/inspect.h>
#include <normbake/job.h>

#include <cstdio>

int main() try {
  using namespace normbake;
  const JobSpec job{
      .kernel = "sphere",
      .outputs = {{"ball.png"}, {"ball.dds", {{"convention", "unreal"}}}},
      .options = {{"size", 64}},
  };
  if (!run_job(job).succeeded()) return 1;
  std::printf("%d\n", check_normal_map("ball.png").size.width);  // 64

  const std::vector<float> metres{0, 3, 6, 0, 3, 6};
  const BakedImage baked = bake_image("planar", {{3, 2}, 1, metres}, {{"pixel_size", 4}, {"depth", 8}});
  std::printf("%d\n", std::get<std::vector<uint8_t>>(baked.samples)[0]);  // 51, for an X of -0.6
  return 0;
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 2;
}
