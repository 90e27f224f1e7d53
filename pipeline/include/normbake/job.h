#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "normbake/run.h"

namespace normbake {

/// Text may be anything that a job file or a flag takes, such as "2%", "512x256" or "wrap,clamp".
using OptionValue = std::variant<bool, int, double, std::string, std::vector<double>>;

/// By the names of docs/options.md. A name may be spelled as a flag, and errors then spell it so too.
using Options = std::map<std::string, OptionValue>;

struct OutputSpec {
  std::string path;  ///< may have placeholders
  Options options = {};
};

/// One job of a job file, as values.
struct JobSpec {
  std::string kernel;
  std::vector<std::string> inputs;  ///< paths, globs or tile patterns, which may have captures and alternatives
  std::vector<OutputSpec> outputs;
  Options options = {};
  std::filesystem::path folder = {};      ///< where relative paths start
  std::vector<std::string> exclude = {};  ///< globs of inputs to leave out
};

/// Bakes the job. It keeps no state, so it always bakes. Throws `Error` for a bad job, before any work.
RunResult run_job(const JobSpec& job, const RunOptions& options = {});

/// An error about a job names all its faults. This gives them one by one, or the one message of any other exception.
[[nodiscard]] std::vector<std::string> messages_of(const std::exception& error);

}  // namespace normbake
