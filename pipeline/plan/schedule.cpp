#include "pipeline/plan/schedule.h"

#include <tbb/parallel_for.h>

#include <map>
#include <numeric>
#include <queue>
#include <tuple>

namespace normbake {
namespace {

/// An input that cannot be read weighs nothing; its shard will report it.
int64_t pixels_of(const Task& task) {
  if (task.scene != nullptr) return task.area.size().pixels();
  const Settings& settings = task.files.job->settings;
  int64_t pixels = task.files.job->size_without_input().pixels();
  try {
    for (const InputMatch& file : task.files.files) pixels += open_image(file.path, settings.read).layout.size.pixels();
  } catch (const Error&) {
    return 0;
  }
  return pixels;
}

/// Sweeps the surface row by row, in as many vertical strips as it takes for the rows at work to stay cached.
void order_tiles(const TaskList& tasks, uint64_t budget, Phase& phase) {
  const Task first = tasks.outline(phase.tasks[0]);
  const SceneView& view = first.scene->north_up();
  const int width = first.scene->surface().size().width;
  const bool single_file = first.scene->surface().rasters().size() == 1;
  // The tiles of one tiled file share no more than their halos.
  const bool shares_blocks = !single_file || first.scene->surface().rasters()[0].file->block.width >= width;

  std::map<int, int> heights;
  for (const size_t index : phase.tasks) {
    const Rect area = tasks.outline(index).area;
    heights[area.y] = area.height;
  }
  uint64_t wanted = 0;
  const auto halo_of = [&](const Rect& row) {
    int rows = 0;
    for (const JobOutput& output : first.files.job->outputs)
      rows = std::max(rows, view.baker_for(output.settings.output).footprint(row).rows);
    return rows;
  };
  for (const auto& [y, height] : heights) {
    const Rect row{0, y, width, height};
    if (shares_blocks) wanted = std::max(wanted, view.source->block_bytes(row.grown(0, halo_of(row))));
  }
  constexpr uint64_t kAmpleBytes = 512 << 20;
  const uint64_t neighbourhood = view.source->block_bytes(first.area.grown(first.area.width, first.area.height));
  const uint64_t allowed = std::max<uint64_t>(1, std::min(budget / 2, std::max(kAmpleBytes, 6 * neighbourhood)));
  phase.shared_cache_bytes = std::min(wanted, allowed);

  const int strips =
      single_file || wanted <= allowed ? 1 : static_cast<int>(std::min<uint64_t>(width, 2 * wanted / allowed));
  const int strip_width = divide_up(width, strips);
  std::ranges::stable_sort(phase.tasks, {}, [&](size_t index) {
    const Rect area = tasks.outline(index).area;
    return std::tuple(area.x / strip_width, area.y, area.x);
  });
}

}  // namespace

std::vector<int> balance_shards(std::span<const int64_t> weights, int shards) {
  std::vector<size_t> heaviest_first(weights.size());
  std::iota(heaviest_first.begin(), heaviest_first.end(), 0);
  std::ranges::stable_sort(heaviest_first, std::greater(), [&](size_t index) { return weights[index]; });

  using Load = std::pair<int64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (int shard = 0; shard < std::min<int64_t>(shards, std::ssize(weights)); ++shard) lightest.emplace(0, shard);
  std::vector<int> result(weights.size());
  for (size_t begin = 0; begin < weights.size();) {
    const int64_t weight = weights[heaviest_first[begin]];
    std::vector<int> takers;
    while (begin + takers.size() < weights.size() && weights[heaviest_first[begin + takers.size()]] == weight) {
      const auto [load, shard] = lightest.top();
      lightest.pop();
      lightest.emplace(load + weight + 1, shard);
      takers.push_back(shard);
    }
    std::ranges::sort(takers);
    for (const int shard : takers) result[heaviest_first[begin++]] = shard;
  }
  return result;
}

std::vector<size_t> tasks_of_shard(const TaskList& tasks, Shard shard, Cancel cancel) {
  std::vector<size_t> chosen(tasks.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (shard.count == 1) return chosen;
  std::vector<int64_t> pixels(tasks.size());
  tbb::parallel_for(size_t{0}, tasks.size(), [&](size_t i) {
    cancel.check();
    pixels[i] = pixels_of(tasks.outline(i));
  });
  const std::vector<int> owners = balance_shards(pixels, shard.count);
  std::erase_if(chosen, [&](size_t index) { return owners[index] != shard.index - 1; });
  return chosen;
}

std::vector<Phase> plan_phases(const TaskList& tasks, std::span<const size_t> chosen, uint64_t budget) {
  std::vector<Phase> phases(1);
  const Scene* current = nullptr;
  for (const size_t index : chosen) {
    const Scene* scene = tasks.outline(index).scene;
    if (scene != nullptr && scene != std::exchange(current, scene)) phases.emplace_back();
    (scene == nullptr ? phases.front() : phases.back()).tasks.push_back(index);
  }
  for (Phase& phase : std::span(phases).subspan(1)) order_tiles(tasks, budget, phase);
  return phases;
}

}  // namespace normbake
