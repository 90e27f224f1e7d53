// Findings as JSON.
#include <nlohmann/json.hpp>

#include "normbake/inspect_files.h"
#include "pipeline/formats/record.h"

namespace normbake {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const std::optional<Convention>& convention) {
  return convention ? Json(kConventionNames.of(*convention)) : Json();
}

Json json_of(Size size) { return Json::array({size.width, size.height}); }

Json json_of(const ValueSpan& span) {
  return {{"name", span.name},
          {"unit", span.unit},
          {"low", span.low},
          {"high", span.high},
          {"share_void", span.share_void}};
}

Json json_of(const Comparison& comparison) {
  return {{"name", comparison.name},
          {"unit", comparison.unit},
          {"level", comparison.level},
          {"mean", comparison.mean},
          {"percentile_99", comparison.percentile_99},
          {"largest", comparison.largest},
          {"column", comparison.x},
          {"row", comparison.y},
          {"lone_voids", comparison.lone_voids}};
}

template <class T>
Json json_of(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(json_of(item));
  return list;
}

void add_details(const InputInfo& info, Json& file) {
  if (info.lines.empty()) return;
  for (const auto& [label, text] : info.lines) {
    if (label != "file") file[lower_case(label)] = text;
  }
  file["files"] = info.files;
  file["size"] = json_of(info.size);
  file["range"] = info.heights ? json_of(*info.heights) : Json();
}

void add_details(const FileCheck& check, Json& file) {
  if (!check.findings) return;
  const Findings& findings = *check.findings;
  file["holds"] = findings.holds;
  if (findings.size.pixels() > 0) file["size"] = json_of(findings.size);
  file["values"] = json_of(findings.values);
  file["is_normal_map"] = findings.is_normal_map;
  if (!findings.is_normal_map) return;
  file.update({{"encoding", findings.encoding},
               {"mean_length", findings.mean_length},
               {"share_of_unit_length", findings.share_of_unit_length},
               {"share_facing_away", findings.share_facing_away},
               {"flat", findings.share_flat > 0 ? Json(findings.flat) : Json()},
               {"share_flat", findings.share_flat},
               {"tiles", findings.tiles},
               {"convention", json_of(findings.convention)},
               {"agreement", std::abs(findings.curl_agreement)},
               {"recorded_convention", json_of(findings.recorded_convention)},
               {"tilt", findings.mean_tilt}});
}

void add_details(const FileComparison& pair, Json& file) {
  constexpr std::array kStatusNames{"identical",     "equal",          "within_limits", "different",
                                    "only_in_first", "only_in_second", "failed"};
  file["first"] = pair.first.string();
  file["status"] = kStatusNames.at(static_cast<size_t>(pair.status));
  file["differences"] = json_of(pair.comparisons);
}

template <class Result>
std::string document_of(std::span<const Result> results) {
  Json document{{"passed", true}, {"files", Json::array()}};
  for (const Result& result : results) {
    Json file{{"file", result.path.string()}, {"problems", result.problems}, {"warnings", result.warnings}};
    add_details(result, file);
    document["files"].push_back(std::move(file));
    if (!result.problems.empty()) document["passed"] = false;
  }
  // In ASCII, so that no name can steer a terminal.
  return document.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(std::span<const InputInfo> results) { return document_of(results); }
std::string to_json(std::span<const FileCheck> results) { return document_of(results); }
std::string to_json(std::span<const FileComparison> results) { return document_of(results); }

}  // namespace normbake
