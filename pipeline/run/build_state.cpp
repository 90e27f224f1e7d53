#include "pipeline/run/build_state.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>

#include "core/padded_rows.h"
#include "normbake/run.h"
#include "pipeline/read/side_files.h"
#include "pipeline/run/content_hash.h"

namespace normbake {
namespace {

// The fields of each kind of record.
enum VerdictField : uint8_t { kVerdict, kConsulted, kConsultedHash, kVerdictFields };
enum FileField : uint8_t { kStamp, kFileHash, kFileFields };
enum OutputField : uint8_t { kVersion, kSettings, kInputs, kOutputHash, kScale, kPixels, kOutputFields };

std::string stamp_of(const struct stat& status) {
  return fmt::format("{} {} {}.{} {}.{}", status.st_size, status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// A file changed within one tick of the file system's clock could change again and keep its stamp.
bool is_settled(const struct stat& status) {
  using namespace std::chrono_literals;
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  const bool whole_seconds = status.st_ctim.tv_nsec == 0;
  return std::chrono::system_clock::now().time_since_epoch() - changed > (whole_seconds ? 2000ms : 20ms);
}

std::string hash_settings(const Settings& settings) {
  std::string text;
  for (const auto& [name, value] : settings.canonical) text += fmt::format("\n{}={}", name, value);
  return hash_text(text);
}

/// What shapes a tile besides its files: the kernel's set-up, the surface's border if near, its place on the map.
std::string describe_tile(const Scene& scene, const Rect& area) {
  const Surface& surface = scene.surface();
  const SceneView& view = scene.north_up();
  const Footprint footprint = view.setup.kernel->footprint(area);
  const Rect inside =
      area.grown(footprint.columns, footprint.rows).clipped(Rect::of(surface.size())).moved(-area.x, -area.y);
  std::string text = fmt::format("{} {} {}x{} {} {} {} {}", view.setup.fingerprint, surface.may_have_nodata(area),
                                 area.width, area.height, inside.x, inside.y, inside.width, inside.height);
  if (view.georeference) {
    for (const double term : view.georeference->from(area.x, area.y).transform) text += fmt::format(" {:.9f}", term);
  }
  return text;
}

}  // namespace

BuildState::BuildState(const Path& job_file, bool writable, Cancel cancel)
    : folder_(std::filesystem::absolute(job_file).parent_path().lexically_normal()),
      cancel_(cancel),
      journal_(job_file.parent_path() / ("." + job_file.filename().string() + ".normbake"), writable),
      working_folder_(std::filesystem::current_path()) {}

std::string BuildState::key_of(char kind, const Path& path) const {
  return kind + hash_text((working_folder_ / path).lexically_normal().lexically_relative(folder_).native());
}

Provenance BuildState::provenance(const Path& path) {
  if (!journal_.find(key_of('o', path))) return Provenance::unknown;
  const auto file = journal_.find(key_of('f', path));
  struct stat status {};
  const bool untouched =
      file && file->size() == kFileFields && ::stat(path.c_str(), &status) == 0 && (*file)[kStamp] == stamp_of(status);
  return untouched ? Provenance::built : Provenance::built_and_touched;
}

std::string BuildState::key_of_verdict(const SurfaceFiles& files) const {
  std::string text = version() + hash_settings(files.job->settings);
  for (const InputMatch& file : files.files) {
    text += key_of('f', file.path);
    for (const char* index : {"x", "y", "z"}) text += file.fields.contains(index) ? file.fields.at(index) + "/" : "/";
  }
  return 'v' + hash_text(text);
}

std::string BuildState::hash_consulted(const SurfaceFiles& files, const std::string& indices) try {
  std::string hashes;
  for (const std::string& word : split(indices, ' ')) {
    const double index = to_number(word).value_or(-1);
    if (index < 0 || index >= static_cast<double>(files.files.size())) return {};
    hashes += summarise_image(files.files[static_cast<size_t>(index)].path).hash;
  }
  return hash_text(hashes);
} catch (const Error&) {
  cancel_.check();
  return {};
}

std::optional<Verdict> BuildState::recall(const SurfaceFiles& files) {
  const auto record = journal_.find(key_of_verdict(files));
  if (!record || record->size() != kVerdictFields) return std::nullopt;
  if ((*record)[kConsultedHash] != hash_consulted(files, (*record)[kConsulted])) return std::nullopt;
  return Verdict::parse((*record)[kVerdict]);
}

void BuildState::keep(const SurfaceFiles& files, const Verdict& verdict, const std::set<size_t>& consulted) {
  const std::string indices = fmt::format("{}", fmt::join(consulted, " "));
  const std::string hash = hash_consulted(files, indices);
  if (!hash.empty()) journal_.put(key_of_verdict(files), {verdict.to_text(), indices, hash});
}

BuildState::Content BuildState::read_content(const Path& path, bool is_input) {
  const std::string key = key_of('f', path);
  std::optional<Journal::Record> known = journal_.find(key);
  if (known && known->size() != kFileFields) known.reset();
  struct stat status {};
  if (known && ::stat(path.c_str(), &status) == 0 && (*known)[kStamp] == stamp_of(status)) return {(*known)[kFileHash]};

  const File file = File::for_reading(path);
  status = file.status();
  const bool trusted = !is_input || is_settled(status);
  const std::string hash = hash_content(file, cancel_);
  journal_.put(key, {trusted ? stamp_of(status) : "", hash});
  return {hash, !known || (*known)[kFileHash] != hash};
}

InputSummary BuildState::summarise_image(const Path& path) {
  std::packaged_task<InputSummary()> summarise([&] {
    InputSummary summary;
    std::vector<Path> files;
    for (const Path& image : images_behind(path)) {
      files.push_back(image);
      std::ranges::copy(side_files_of(image), std::back_inserter(files));
    }
    for (const Path& file : files) {
      const Content content = read_content(file, true);
      summary.hash += key_of('f', file) + content.hash;
      if (content.changed) summary.changed = file;
    }
    summary.hash = hash_text(summary.hash);
    return summary;
  });
  std::unique_lock lock(mutex_);
  const auto [entry, first] = images_.emplace(path.native(), summarise.get_future().share());
  const std::shared_future<InputSummary> result = entry->second;
  lock.unlock();
  if (first) summarise();
  return result.get();
}

InputSummary BuildState::summarise_inputs(const Task& task) {
  InputSummary summary;
  const auto add = [&](const Path& path) {
    const InputSummary image = summarise_image(path);
    summary.hash += image.hash;
    if (image.changed) summary.changed = image.changed;
  };
  if (task.scene) {
    summary.hash = describe_tile(*task.scene, task.area);
    const SceneView& view = task.scene->north_up();
    for (const Rect& area : areas_read(*view.setup.kernel, task.area)) {
      view.source->visit_files(area, [&](const ImageFile& file, const Rect& part) {
        add(file.path);
        summary.hash += fmt::format("{} {} {} {}", part.x, part.y, part.width, part.height);
      });
    }
  } else {
    for (const InputMatch& file : task.files->files) {
      add(file.path);
      for (const char* index : {"x", "y", "z"})
        summary.hash += file.fields.contains(index) ? file.fields.at(index) + "/" : "/";
    }
  }
  summary.hash = hash_text(summary.hash);
  return summary;
}

std::string BuildState::reason_to_build(const Target& target, const InputSummary& inputs, Built& built) {
  const auto record = journal_.find(key_of('o', target.path));
  std::error_code error;
  built.bytes = std::filesystem::file_size(target.path, error);
  if (error) return target.path.string() + " is missing";
  if (!record || record->size() != kOutputFields) return "there is no record of " + target.path.string();
  if ((*record)[kVersion] != version()) return "normbake's version changed";
  if ((*record)[kSettings] != hash_settings(target.output->settings)) return "the settings changed";
  if ((*record)[kInputs] != inputs.hash)
    return inputs.changed ? inputs.changed->string() + " changed" : "the inputs changed";
  if (::access(target.path.c_str(), R_OK) != 0 || (*record)[kOutputHash] != read_content(target.path, false).hash)
    return target.path.string() + " was altered";
  built.scale = (*record)[kScale];
  built.pixels = std::strtoll((*record)[kPixels].c_str(), nullptr, 10);
  return {};
}

void BuildState::record(const Target& target, const InputSummary& inputs, const File& file, const Built& built) {
  const std::string stamp = stamp_of(file.status());
  const std::string hash = hash_content(file, cancel_);
  journal_.put(key_of('f', target.path), {stamp, hash});
  journal_.put(key_of('o', target.path), {version(), hash_settings(target.output->settings), inputs.hash, hash,
                                          built.scale, std::to_string(built.pixels)});
}

std::string BuildState::close(bool complete) {
  journal_.compact(complete);
  return journal_.trouble().empty() ? "" : journal_.trouble() + "; the next run will build everything again";
}

}  // namespace normbake
