#include "normbake/report.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "pipeline/platform/output_file.h"
#include "pipeline/platform/paths.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;
constexpr const char* kNoReport = "is no report of normbake; write one with 'normbake run --report'";
constexpr std::array kStatusNames{"built", "up_to_date", "would_build", "failed", "cancelled"};

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json to_json(const std::vector<Path>& paths) {
  Json list = Json::array();
  for (const Path& path : paths) list.push_back(path.string());
  return list;
}

Json to_json(const BakeResult& bake) {
  return {{"index", bake.index},
          {"kernel", bake.kernel},
          {"inputs", to_json(bake.inputs)},
          {"outputs", to_json(bake.outputs)},
          {"part", text_or_null(bake.part)},
          {"is_join", bake.is_join},
          {"status", kStatusNames[static_cast<size_t>(bake.status)]},
          {"reason", text_or_null(bake.reason)},
          {"error", text_or_null(bake.error)},
          {"warning", text_or_null(bake.warning)},
          {"scale", text_or_null(bake.scale)},
          {"pixels", bake.pixels},
          {"bytes", bake.bytes},
          {"seconds", bake.seconds},
          {"written", to_json(bake.written)}};
}

Json empty_summary() {
  Json summary;
  for (const char* status : kStatusNames) summary[status] = 0;
  return summary;
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

/// A report in the making: all its members but the bakes, which lie in a nameless file beside it.
class ReportFile {
 public:
  using Print = std::function<void(std::string_view)>;

  explicit ReportFile(Path path) : path_(std::move(path)) {}
  explicit ReportFile(Print print) : print_(std::move(print)), spool_(File::in_memory("the report")) {}

  void start(const Path& job_file, Shard shard) {
    head["job_file"] = job_file.string();
    head["shards"].push_back(shard.index);
    head["shard_count"] = shard.count;
  }

  void add_bake(const Json& bake) {
    if (!spool_.is_open()) spool_ = OutputFile(path_).make_spool();
    const std::string text = to_text(bake, -1);
    spool_.write(spooled_bytes_, bytes_of(text));
    bakes_.push_back({bake.at("index").get<size_t>(), spooled_bytes_, text.size()});
    spooled_bytes_ += text.size();
    Json& count = head["summary"].at(bake.at("status").get<std::string>());
    count = count.get<size_t>() + 1;
  }

  [[nodiscard]] bool has_each_bake_once() {
    std::ranges::sort(bakes_, {}, &Spooled::index);
    const auto all = head["bakes_in_all_shards"].get<size_t>();
    const bool has_repeats = std::ranges::adjacent_find(bakes_, {}, &Spooled::index) != bakes_.end();
    const bool is_in_range = bakes_.empty() || bakes_.back().index < all;
    return !has_repeats && is_in_range && bakes_.size() + head["bakes_left_out"].get<size_t>() == all;
  }

  void write() {
    head["succeeded"] = head["errors"].empty() && head["summary"]["failed"] == 0 && head["summary"]["cancelled"] == 0;
    if (print_) return print_to(print_);
    check_report_path(path_);  // a bake may have put a point list there meanwhile
    OutputFile file(path_);
    print_to([&](std::string_view text) { file.append(bytes_of(text)); });
    file.sync();
    file.commit();
  }

  /// Leaves nothing of an earlier report, whatever becomes of this process.
  void write_as_unfinished() {
    head["errors"] = {"the run has not ended, or was killed; run it again"};
    write();
    head["errors"] = Json::array();
  }

  Json head = {{"report_version", kReportVersion},
               {"normbake_version", version()},
               {"job_file", nullptr},
               {"shards", Json::array()},
               {"shard_count", 1},
               {"bakes_in_all_shards", 0},
               {"succeeded", false},
               {"errors", Json::array()},
               {"warnings", Json::array()},
               {"orphans", Json::array()},
               {"deleted_orphans", Json::array()},
               {"seconds", 0.0},
               {"summary", empty_summary()},
               {"bakes_left_out", 0}};

 private:
  struct Spooled {
    size_t index;
    uint64_t offset;
    size_t size;
  };

  void print_to(const Print& print) {
    std::string text = to_text(head, 2);
    text.resize(text.rfind('\n'));  // without the closing brace
    text += ",\n  \"bakes\": [";
    std::ranges::stable_sort(bakes_, {}, &Spooled::index);
    for (const Spooled& bake : bakes_) {
      std::string line(bake.size, ' ');
      spool_.read(bake.offset, std::as_writable_bytes(std::span(line)));
      text += (&bake == bakes_.data() ? "\n    " : ",\n    ") + line;
      if (text.size() > 1 << 16) print(std::exchange(text, ""));
    }
    print(text + "\n  ]\n}\n");
  }

  Path path_;
  Print print_;  ///< instead of a path
  File spool_;
  uint64_t spooled_bytes_ = 0;
  std::vector<Spooled> bakes_;
};

namespace {

/// Throws before it changes `merged`, so that a bad part leaves no trace but its error.
void check_part(const Path& path, const Json& part, const Json& merged) {
  if (part.at("report_version") != kReportVersion)
    throw Error(path, "is a report of another version; merge it with the normbake that wrote it");
  const Json statuses = empty_summary();
  const auto is_bake = [&](const Json& bake) {
    return bake.at("index").is_number_unsigned() && statuses.contains(bake.at("status").get<std::string>());
  };
  const bool has_counts = part.at("shard_count").is_number_unsigned() &&
                          part.at("bakes_in_all_shards").is_number_unsigned() &&
                          part.value("bakes_left_out", Json(0U)).is_number_unsigned();
  if (!has_counts || !part.at("seconds").is_number() ||
      !std::all_of(part.at("bakes").begin(), part.at("bakes").end(), is_bake))
    throw Error(path, kNoReport);

  const auto shards = part.at("shards").get<std::set<int>>();
  const auto known = merged.at("shards").get<std::set<int>>();
  if (!known.empty() && part.at("shard_count") != merged.at("shard_count"))
    throw Error(path, "is from a run with another number of shards; remove old reports");
  if (part.at("job_file") != merged.at("job_file") && !known.empty())
    throw Error(path, "is from another job file; remove old reports");
  if (std::ranges::any_of(shards, [&](int shard) { return known.contains(shard); }))
    throw Error(path, "repeats a shard; remove old reports");
}

/// Several shards may report one join. By index, the report that says most.
using Joins = std::map<size_t, Json>;

void merge_one(const Path& path, ReportFile& merged, Joins& joins) {
  const Json part = Json::parse(File::for_reading(path).read_text(size_t{1} << 32U));
  Json& head = merged.head;
  check_part(path, part, head);
  // Every shard judges the whole job file, and so finds the same orphans. The reports of 1.0 list none.
  for (const char* list : {"shards", "errors", "warnings", "orphans", "deleted_orphans"}) {
    std::set<Json> known(head[list].begin(), head[list].end());
    for (const Json& item : part.value(list, Json::array())) {
      if (known.insert(item).second) head[list].push_back(item);
    }
  }
  for (const Json& bake : part.at("bakes")) {
    if (!bake.value("is_join", false)) {
      merged.add_bake(bake);
    } else if (Json& known = joins[bake.at("index")]; known.is_null() || known["status"] == "up_to_date") {
      known = bake;
    }
  }
  head["job_file"] = part.at("job_file");
  head["bakes_left_out"] = part.value("bakes_left_out", Json(0U));
  head["shard_count"] = part.at("shard_count");
  for (const char* most : {"bakes_in_all_shards", "seconds"}) head[most] = std::max(head[most], part.at(most));
}

}  // namespace

void check_report_path(const Path& path) {
  if (path == "-") throw Error("this report cannot go to standard output; give it a file's name");
  if (!is_plain_file(path)) return;
  const std::string head = File::for_reading(path).read_text(64);
  const bool is_empty = trimmed(head).empty() || trimmed(head) == "{}";
  const bool is_report =
      head.find("\"report_version\"") != std::string::npos || head.find("\"succeeded\"") != std::string::npos;
  if (!is_empty && !is_report) throw Error(path, "exists and is no report; give the report another name");
}

RunReport::RunReport(const Path& path, const Path& job_file, Shard shard) : file_(std::make_unique<ReportFile>(path)) {
  file_->start(job_file, shard);
  file_->write_as_unfinished();
}

RunReport::RunReport(std::function<void(std::string_view)> print, const Path& job_file, Shard shard)
    : file_(std::make_unique<ReportFile>(std::move(print))) {
  file_->start(job_file, shard);
}

RunReport::~RunReport() = default;

void RunReport::add(const BakeResult& bake) noexcept try { file_->add_bake(to_json(bake)); } catch (...) {
  failure_ = std::current_exception();
}

void RunReport::finish(const RunResult& result, const std::vector<std::string>& errors) {
  if (failure_) std::rethrow_exception(failure_);
  Json& head = file_->head;
  head["bakes_in_all_shards"] = result.bakes_in_all_shards;
  head["bakes_left_out"] = result.bakes_left_out;
  head["errors"] = errors;
  head["warnings"] = result.warnings;
  head["orphans"] = to_json(result.orphans);
  head["deleted_orphans"] = to_json(result.deleted_orphans);
  head["seconds"] = result.seconds;
  file_->write();
}

std::string merge_reports(std::span<const Path> parts, const Path& merged) {
  ReportFile report(merged);
  Json& head = report.head;
  Json& errors = head["errors"];
  Joins joins;
  for (const Path& part : parts) {
    try {
      merge_one(part, report, joins);
    } catch (const Error& error) {
      errors.push_back(error.what());
    } catch (const Json::exception&) {
      errors.push_back(Error(part, kNoReport).what());
    }
  }
  for (const auto& [index, join] : joins) report.add_bake(join);
  std::sort(head["shards"].begin(), head["shards"].end());
  if (head["shards"].size() != head["shard_count"]) {
    errors.push_back(fmt::format("only {} of {} shards have reported; run the others", head["shards"].size(),
                                 head["shard_count"].dump()));
  } else if (!report.has_each_bake_once()) {
    // Shards that saw different inputs have divided the work differently, and some of it may be undone.
    errors.push_back("the shards did not cover each bake once, so the inputs changed meanwhile; run them again");
  }
  const Json& summary = head["summary"];
  if (summary["would_build"] != 0) errors.push_back("a shard was only a dry run; run it");
  report.write();

  if (!errors.empty()) return errors[0].is_string() ? errors[0].get<std::string>() : "a shard failed";
  if (head["succeeded"]) return {};
  return fmt::format("{} bakes failed and {} were cancelled; see {}", summary["failed"].dump(),
                     summary["cancelled"].dump(), merged.string());
}

}  // namespace normbake
