#pragma once

#include <span>

#include "normbake/run.h"
#include "pipeline/base/file.h"

namespace normbake {

/// Throws if writing a report there would replace a file that is none, such as the job file.
void check_report_path(const Path& path);

/// Writes the JSON report of a run. `errors` are why the run could not start, if it could not.
void write_report(const Path& path, const Path& job_file, Shard shard, const RunResult& result,
                  const std::vector<std::string>& errors);

/// Joins the reports of a run's shards into one of the same layout, in which an unreadable or absent shard is
/// an error. Returns what keeps the whole run from being a success, or nothing.
[[nodiscard]] std::string merge_reports(std::span<const Path> parts, const Path& merged);

}  // namespace normbake
