#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <span>

#include "normbake/run.h"

namespace normbake {

class ReportFile;

/// Throws if writing a report there would replace a file that is none, such as the job file.
void check_report_path(const std::filesystem::path& path);

/// The JSON report of one run. The bakes of one that goes to a file wait on disk, not in memory.
class RunReport {
 public:
  /// At once replaces any earlier report by one of a run that has not ended, which is what a killed run leaves.
  RunReport(const std::filesystem::path& path, const std::filesystem::path& job_file, Shard shard);
  /// A report that goes to no file: `finish` hands its text to `print`, piece by piece.
  RunReport(std::function<void(std::string_view)> print, const std::filesystem::path& job_file, Shard shard);
  ~RunReport();

  /// For `RunOptions::on_bake`. If it fails, `finish` throws.
  void add(const BakeResult& bake) noexcept;
  /// `errors` are why the run could not start, if it could not.
  void finish(const RunResult& result, const std::vector<std::string>& errors);

 private:
  std::unique_ptr<ReportFile> file_;
  std::exception_ptr failure_;
};

/// Joins the reports of a run's shards into one of the same layout, in which an unreadable or absent shard is
/// an error. Returns what keeps the whole run from being a success, or nothing.
[[nodiscard]] std::string merge_reports(std::span<const std::filesystem::path> parts,
                                        const std::filesystem::path& merged);

}  // namespace normbake
