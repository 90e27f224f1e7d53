#include "pipeline/api/array_job.h"

#include <fmt/core.h>

#include <list>

#include "pipeline/api/job_spec.h"
#include "pipeline/job/document.h"
#include "pipeline/kernels/kernel_table.h"

namespace normbake {
namespace {

// The extension gives the result a format's rules. Only EXR has halves.
constexpr const char* kResultName = "(the result).tif";
constexpr const char* kHalfResultName = "(the result).exr";
constexpr const char* kRoughnessName = "(the roughness).tif";

/// Keys of a job that concern files or georeferencing, besides the options of tile sets.
constexpr std::array kOnlyForFiles{"exclude",     "overrides",  "raw_size", "raw_type",   "raw_channels",
                                   "crs",         "resolution", "bounds",   "feather",    "codec",
                                   "compression", "dds_header", "mips",     "tile_format"};

bool is_only_for_files(const std::string& key, const KernelType& kernel) {
  const Option* option = find_option(key, kernel);
  return std::ranges::count(kOnlyForFiles, key) > 0 || (option != nullptr && option->group == Option::Group::tiles);
}

/// Empty if it is not given.
std::string text_of(const std::vector<Value::Entry>& entries, std::string_view key) {
  const auto entry = std::ranges::find(entries, key, &Value::Entry::key);
  return entry == entries.end() ? "" : entry->value->text;
}

Job read_job_into(const char* result, const std::string& kernel, const Options& options, bool has_input) {
  JobSpec spec{.kernel = kernel, .outputs = {{result}}, .options = options};
  if (has_input) spec.inputs = {kArrayName};
  Value map = mapping_of(spec);
  // An `OptionValue` has no list of maps, so such a one comes as JSON.
  for (Value::Entry& entry : map.entries) {
    if (entry.value->text.starts_with("[{\"")) entry.value = parse_document(entry.value->text, entry.key);
  }
  return read_job(map, {});
}

Job read_anew(const std::string& kernel, Options options, GivenArrays arrays) {
  const std::vector<Value::Entry> entries = entries_of(options);
  const KernelType* type = find_kernel(kernel);
  for (const Value::Entry& entry : entries) {
    if (type == nullptr || !is_only_for_files(entry.key, *type)) continue;
    throw Error(
        fmt::format("{} is for files, and does nothing to an array; remove it, or run a job", entry.shown_key()));
  }
  if (arrays.roughness) {
    if (!arrays.samples) throw Error("an array of roughness lies on an input; give 'roughness' as a number or a path");
    options["roughness"] = kRoughnessName;
  }

  const bool has_depth = std::ranges::count(entries, "depth", &Value::Entry::key) > 0;
  const bool is_in_bytes = is_of_heights(kEncodingNames.find(text_of(entries, "encoding")).value_or(Encoding::xyz));
  if (!has_depth && !is_in_bytes) options["depth"] = kDepthNames.of(Depth::f32);
  const bool is_half = kDepthNames.find(text_of(entries, "depth")) == Depth::f16;

  Job job = read_job_into(is_half ? kHalfResultName : kResultName, kernel, options, arrays.samples);
  if (!has_depth && !is_given(job, "range")) job.outputs[0].settings.output.vectors.range = Range::signed_unit;
  return job;
}

struct KnownJob {
  std::string kernel;
  Options options;
  GivenArrays arrays;
  std::shared_ptr<const Job> job;
};

}  // namespace

Job read_image_job(const std::string& kernel, const Options& options, bool has_input) {
  return read_job_into(kResultName, kernel, options, has_input);
}

std::shared_ptr<const Job> read_array_job(const std::string& kernel, const Options& options, GivenArrays arrays) {
  constexpr size_t kMostKnown = 8;
  thread_local std::list<KnownJob> known;
  for (const KnownJob& one : known) {
    if (one.kernel == kernel && one.arrays == arrays && one.options == options) return one.job;
  }
  known.push_front({kernel, options, arrays, std::make_shared<Job>(read_anew(kernel, options, arrays))});
  if (known.size() > kMostKnown) known.pop_back();
  return known.front().job;
}

bool is_given(const Job& job, std::string_view key) {
  return std::ranges::count(job.map->entries, key, &Value::Entry::key) > 0;
}

std::vector<KernelInfo> array_kernels() {
  std::vector<KernelInfo> all = kernels();
  for (KernelInfo& kernel : all) {
    const KernelType& type = *find_kernel(kernel.name);
    std::erase_if(kernel.options, [&](const OptionInfo& option) { return is_only_for_files(option.name, type); });
  }
  return all;
}

}  // namespace normbake
