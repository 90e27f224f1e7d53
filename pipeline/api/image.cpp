#include "normbake/image.h"

#include <fmt/core.h>

#include "pipeline/api/job_spec.h"
#include "pipeline/formats/memory/memory_image.h"
#include "pipeline/platform/threads.h"
#include "pipeline/platform/too_little_memory.h"
#include "pipeline/run/bake_plan.h"

namespace normbake {
namespace {

// What errors call the two. The extension gives the result the rules of TIFF.
constexpr const char* kInputName = "(the image)";
constexpr const char* kResultName = "(the result).tif";

/// In the order of `ImageView::samples`.
constexpr std::array kSampleTypes{SampleType::u8, SampleType::u16, SampleType::i16, SampleType::f32, SampleType::f64};

ImageFile open_view(const ImageView& view) {
  const PixelLayout layout{.size = checked_size(kInputName, view.size.width, view.size.height),
                           .type = kSampleTypes.at(view.samples.index()),
                           .channels = view.channels};
  const ByteSpan bytes = std::visit([](auto samples) { return std::as_bytes(samples); }, view.samples);
  if (view.channels < 1 || view.channels > 4 || bytes.size() != layout.size.pixels() * layout.pixel_bytes()) {
    throw Error(
        kInputName,
        fmt::format("{} samples are not {}x{} pixels of {} channels; give one to four channels, and "
                    "rows without gaps",
                    bytes.size() / sample_bytes(layout.type), view.size.width, view.size.height, view.channels));
  }
  return image_in_memory(kInputName, layout, bytes);
}

/// Makes room for the samples, and returns it.
std::span<std::byte> allocate(const OutputLayout& layout, BakedImage& image) {
  image.size = layout.size;
  image.channels = layout.packing.channel_count();
  const size_t count = layout.size.pixels() * image.channels;
  switch (layout.packing.depth) {
    case Depth::u8:
      image.samples = std::vector<uint8_t>(count);
      break;
    case Depth::u16:
    case Depth::f16:  // as its bits
      image.samples = std::vector<uint16_t>(count);
      break;
    case Depth::f32:
      image.samples = std::vector<float>(count);
  }
  return std::visit([](auto& samples) { return std::as_writable_bytes(std::span(samples)); }, image.samples);
}

BakedImage bake_into_memory(const SurfaceFiles& files, const SurveyOptions& survey) {
  const Scene scene(files, survey);
  const Target target{.path = kResultName, .output = files.job->outputs.data()};
  const BakePlan plan(scene, Rect::of(scene.surface().size()), {&target, 1}, survey.memory);
  if (plan.memory().total_bytes > survey.memory) throw TooLittleMemory(plan.memory().total_bytes, survey.memory);
  scene.surface().cache().reserve(plan.memory().cache_bytes);

  BakedImage image;
  plan.run_into([&](const OutputLayout& layout) { return encoder_into_memory(layout, allocate(layout, image)); },
                survey.cancel);
  const KernelSetup& setup = scene.north_up().setup;
  image.scale = setup.scale;
  image.warning = setup.warning_after_bake();
  return image;
}

}  // namespace

BakedImage bake_image(const std::string& kernel, const ImageView& input, const Options& options,
                      const RunOptions& run) {
  JobSpec spec{.kernel = kernel, .outputs = {{kResultName}}, .options = options};
  const bool has_input = input.size != Size{};
  if (has_input) spec.inputs = {kInputName};
  const Job job = read_job(mapping_of(spec), {});
  if (job.settings.output.mips.value_or(false)) throw Error("an image in memory has no mip levels; leave out 'mips'");

  SurfaceFiles files{.job = &job};
  const InputMatch name{kInputName};
  ImageFile image;
  if (has_input) {
    image = open_view(input);
    files = {.job = &job, .files = {&name, 1}, .in_memory = &image};
  }
  // The whole image is at hand, so the survey need not risk a contradiction.
  const SurveyOptions survey{.memory = memory_budget(run.memory), .cancel = Cancel(run.cancel), .look = Look::whole};
  BakedImage baked;
  with_threads(run.threads, [&] { baked = bake_into_memory(files, survey); });
  return baked;
}

}  // namespace normbake
