#include "pipeline/run/report.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "pipeline/base/text.h"
#include "pipeline/write/output_file.h"

namespace normbake {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;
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
          {"status", kStatusNames[static_cast<size_t>(bake.status)]},
          {"reason", text_or_null(bake.reason)},
          {"error", text_or_null(bake.error)},
          {"warning", text_or_null(bake.warning)},
          {"scale", text_or_null(bake.scale)},
          {"pixels", bake.pixels},
          {"bytes", bake.bytes},
          {"seconds", bake.seconds}};
}

Json empty_report() {
  return {{"report_version", kReportVersion},
          {"normbake_version", version()},
          {"job_file", nullptr},
          {"shards", Json::array()},
          {"shard_count", 1},
          {"bakes_in_all_shards", 0},
          {"succeeded", false},
          {"errors", Json::array()},
          {"warnings", Json::array()},
          {"seconds", 0.0},
          {"summary", Json::object()},
          {"bakes", Json::array()}};
}

void summarise_and_write(Json& report, const Path& path) {
  Json& summary = report["summary"];
  const Json& bakes = report["bakes"];
  for (const char* status : kStatusNames) {
    summary[status] =
        std::count_if(bakes.begin(), bakes.end(), [&](const Json& bake) { return bake.at("status") == status; });
  }
  report["succeeded"] = report["errors"].empty() && summary["failed"] == 0 && summary["cancelled"] == 0;
  check_report_path(path);  // a bake may have put a point list there meanwhile
  OutputFile file(path);
  file.append(bytes_of(report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"));
  file.sync();
  file.commit();
}

/// Throws before it changes `merged`, so that a bad part leaves no trace but its error.
void merge_one(const Path& path, Json& merged) {
  const Json part = Json::parse(File::for_reading(path).read_text(size_t{1} << 32U));
  if (part.at("report_version") != kReportVersion)
    throw Error(path, "is a report of another version; merge it with the normbake that wrote it");
  for (const Json& bake : part.at("bakes"))
    (void)std::pair(bake.at("index").get<size_t>(), bake.at("status").get<std::string>());
  const auto shards = part.at("shards").get<std::set<int>>();
  const auto shard_count = part.at("shard_count").get<int>();
  const auto bake_count = part.at("bakes_in_all_shards").get<size_t>();
  const double seconds = part.at("seconds");
  const auto known = merged["shards"].get<std::set<int>>();
  if (!known.empty() && shard_count != merged["shard_count"])
    throw Error(path, "is from a run with another number of shards; remove old reports");
  if (!known.empty() && part.at("job_file") != merged["job_file"])
    throw Error(path, "is from another job file; remove old reports");
  if (std::ranges::any_of(shards, [&](int shard) { return known.contains(shard); }))
    throw Error(path, "repeats a shard; remove old reports");

  for (const char* list : {"shards", "errors", "warnings", "bakes"}) {
    for (const Json& item : part.at(list)) merged[list].push_back(item);
  }
  merged["job_file"] = part.at("job_file");
  merged["shard_count"] = shard_count;
  merged["bakes_in_all_shards"] = std::max(bake_count, merged["bakes_in_all_shards"].get<size_t>());
  merged["seconds"] = std::max(seconds, merged["seconds"].get<double>());
}

}  // namespace

void check_report_path(const Path& path) {
  if (path == "-") throw Error("a report cannot go to standard output; give it a file's name");
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return;
  const std::string head = File::for_reading(path).read_text(64);
  const bool is_empty = trimmed(head).empty() || trimmed(head) == "{}";
  if (!is_empty && head.find("\"report_version\"") == std::string::npos)
    throw Error(path, "exists and is no report; give the report another name");
}

void write_report(const Path& path, const Path& job_file, Shard shard, const RunResult& result,
                  const std::vector<std::string>& errors) {
  Json report = empty_report();
  report["job_file"] = job_file.string();
  report["shards"].push_back(shard.index);
  report["shard_count"] = shard.count;
  report["bakes_in_all_shards"] = result.bakes_in_all_shards;
  report["errors"] = errors;
  report["warnings"] = result.warnings;
  report["seconds"] = result.seconds;
  for (const BakeResult& bake : result.bakes) report["bakes"].push_back(to_json(bake));
  summarise_and_write(report, path);
}

std::string merge_reports(std::span<const Path> parts, const Path& merged) {
  Json report = empty_report();
  for (const Path& part : parts) {
    try {
      merge_one(part, report);
    } catch (const Error& error) {
      report["errors"].push_back(error.what());
    } catch (const Json::exception&) {
      report["errors"].push_back(
          Error(part, "is no report of normbake; write one with 'normbake run --report'").what());
    }
  }
  Json& bakes = report["bakes"];
  std::sort(report["shards"].begin(), report["shards"].end());
  std::stable_sort(bakes.begin(), bakes.end(),
                   [](const Json& a, const Json& b) { return a.at("index") < b.at("index"); });

  // Shards that saw different inputs have divided the work differently, and some of it may be undone.
  bool each_once = bakes.size() == report["bakes_in_all_shards"];
  for (size_t i = 0; i < bakes.size(); ++i) each_once &= bakes[i].at("index") == i;
  if (report["shards"].size() != report["shard_count"]) {
    report["errors"].push_back(fmt::format("only {} of {} shards have reported; run the others",
                                           report["shards"].size(), report["shard_count"].dump()));
  } else if (!each_once) {
    report["errors"].push_back(
        "the shards did not cover each bake once, so the inputs changed meanwhile; run them again");
  }
  if (std::any_of(bakes.begin(), bakes.end(), [](const Json& bake) { return bake.at("status") == "would_build"; })) {
    report["errors"].push_back("a shard was only a dry run; run it");
  }
  summarise_and_write(report, merged);
  if (!report["errors"].empty())
    return report["errors"][0].is_string() ? report["errors"][0].get<std::string>() : "a shard failed";
  const Json& summary = report["summary"];
  return report["succeeded"] ? ""
                             : fmt::format("{} bakes failed and {} were cancelled; see {}", summary["failed"].dump(),
                                           summary["cancelled"].dump(), merged.string());
}

}  // namespace normbake
