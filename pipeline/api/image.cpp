#include "normbake/image.h"

#include <fmt/core.h>

#include "pipeline/api/array_job.h"
#include "pipeline/api/pieces.h"
#include "pipeline/formats/memory/array_encoder.h"
#include "pipeline/formats/memory/array_image.h"
#include "pipeline/platform/threads.h"
#include "pipeline/platform/too_little_memory.h"
#include "pipeline/run/bake_plan.h"

namespace normbake {
namespace {

/// A bake from memory to memory.
struct MemoryBake {
  const Job& job;
  const ArrayInput& input;
  Padding padding;
  const ProvideTarget& provide_target;

  [[nodiscard]] BakeNotes run(const RunOptions& options) const {
    // The whole image is at hand, so the survey need not risk a contradiction.
    const SurveyOptions survey{
        .memory = memory_budget(options.memory), .cancel = Cancel(options.cancel), .look = Look::whole};
    if (is_small_bake(input)) return run_here(survey);
    BakeNotes notes;
    with_threads(options.threads, [&] { notes = run_here(survey); });
    return notes;
  }

  [[nodiscard]] BakeNotes run_here(const SurveyOptions& survey) const {
    if (!input.samples) return bake(Scene({.job = &job}, survey), Rect::of(job.size_without_input()), survey);
    const ImageFile image = open_array(kArrayName, input, survey.cancel);
    const Rect area = array_of(image)->area();
    if (area.size() == image.layout.size) return bake(Scene(files_in_memory(job, image), survey), area, survey);

    KnownVerdict verdict(verdict_for_piece(job, input, survey));
    const Scene scene(files_in_memory(job, image), survey, &verdict);
    check_reach_of_piece(scene, job.outputs[0], area);
    // A piece without ground is no mistake, so what the kernel has found does not count.
    return {.scale = bake(scene, area, survey).scale, .warning = scene.north_up().setup.warning};
  }

  [[nodiscard]] BakeNotes bake(const Scene& scene, const Rect& area, const SurveyOptions& survey) const {
    const Target target{.path = job.outputs[0].path.text(), .output = job.outputs.data()};
    const BakePlan plan(scene, area, {&target, 1}, survey.memory);
    if (plan.memory().total_bytes > survey.memory) throw TooLittleMemory(plan.memory().total_bytes, survey.memory);
    plan.run_into([&](const OutputLayout& layout) { return encoder_into_array(layout, padding, provide_target); },
                  survey.cancel);
    const KernelSetup& setup = scene.north_up().setup;
    return {.scale = setup.scale, .warning = setup.warning_after_bake()};
  }
};

template <class T>
ArrayView array_view(const ImageView& view, std::span<const T> samples) {
  using enum NumberType::Kind;
  const Size size = checked_size(kArrayName, view.size.width, view.size.height);
  if (view.channels < 1 || view.channels > 4 || std::ssize(samples) != size.pixels() * view.channels) {
    throw Error(kArrayName,
                fmt::format("{} samples are not {}x{} pixels of {} channels; give one to four channels, and "
                            "rows without gaps",
                            samples.size(), size.width, size.height, view.channels));
  }
  const NumberType::Kind integer = std::is_signed_v<T> ? signed_integer : unsigned_integer;
  const NumberType type{.kind = std::is_floating_point_v<T> ? floating : integer, .bytes = sizeof(T)};
  const ArrayFormat format{.size = size, .channels = view.channels, .type = type};
  return {.data = samples.data(), .format = format, .strides = Strides::packed(format)};
}

ArrayTarget allocate(const ArrayFormat& format, BakedImage& image) {
  image.size = format.size;
  image.channels = format.channels;
  const size_t count = format.size.pixels() * format.channels;
  if (format.type.bytes == 1) image.samples = std::vector<uint8_t>(count);
  if (format.type.bytes == 2) image.samples = std::vector<uint16_t>(count);
  if (format.type.bytes == 4) image.samples = std::vector<float>(count);
  return {.data = std::visit([](auto& samples) -> void* { return samples.data(); }, image.samples),
          .strides = Strides::packed(format)};
}

}  // namespace

bool is_small_bake(const ArrayInput& input) {
  constexpr int kLongestSide = 256;  // one band, and one part of the sample for `tilt`
  if (!input.samples) return false;
  const Size size = input.samples->format.size;
  return size.width <= kLongestSide && size.height <= kLongestSide;
}

BakeNotes bake_array(const std::string& kernel, const ArrayInput& input, const Options& options,
                     const ProvideTarget& provide_target, const RunOptions& run) {
  const GivenArrays arrays{.samples = input.samples.has_value(), .roughness = input.roughness.has_value()};
  const std::shared_ptr<const Job> job = read_array_job(kernel, options, arrays);
  return MemoryBake{*job, input, Padding::dropped, provide_target}.run(run);
}

BakedImage bake_image(const std::string& kernel, const ImageView& input, const Options& options,
                      const RunOptions& run) {
  const bool has_input = input.size != Size{};
  const Job job = read_image_job(kernel, options, has_input);
  if (job.settings.output.mips.value_or(false)) throw Error("an image in memory has no mip levels; leave out 'mips'");

  ArrayInput array;
  if (has_input) array.samples = std::visit([&](auto samples) { return array_view(input, samples); }, input.samples);
  BakedImage image;
  const ProvideTarget provide_target = [&](const ArrayFormat& format) { return allocate(format, image); };
  const BakeNotes notes = MemoryBake{job, array, Padding::kept, provide_target}.run(run);
  image.scale = notes.scale;
  image.warning = notes.warning;
  return image;
}

}  // namespace normbake
