#pragma once

#include <chrono>
#include <cstdio>
#include <string_view>

#include "normbake/inspect.h"
#include "tools/normbake/command.h"

namespace normbake {

/// One line on standard output, with control characters made visible.
void print_line(std::string_view text);
/// The same on standard error.
void print_problem(std::string_view text);
/// A line for each of its messages.
void print_error(const std::exception& error);
void print_description(const Description& lines);

/// Shows a run: a line for each bake, a summary, and progress as a bar on a terminal or a rare line in a log.
class RunConsole {
 public:
  /// `log` gets the lines that are no problems.
  explicit RunConsole(const Arguments& arguments, std::FILE* log = stdout);
  RunConsole(const RunConsole&) = delete;
  RunConsole& operator=(const RunConsole&) = delete;
  ~RunConsole() { clear_bar(); }

  /// The common flags' options, reporting to this console.
  [[nodiscard]] RunOptions options();
  ExitStatus finish(const RunResult& result);

 private:
  using Clock = std::chrono::steady_clock;

  void log(std::string_view line) const;
  void show_orphans(const RunResult& result) const;
  void show_bake(const BakeResult& bake);
  void show_progress(const Progress& progress);
  void clear_bar();

  RunOptions options_;
  std::FILE* log_;
  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace normbake
