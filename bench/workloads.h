#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace normbake::bench {

/// Another way to do a workload, or the job that its time is held against.
struct Rival {
  std::string name;
  std::string script;  ///< writes into `out`
};

/// A whole job on generated inputs. Paths are relative to the work folder, and outputs lie in `out`.
struct Workload {
  std::string name;
  std::string prepare;  ///< a script that makes the inputs, unless they are there
  std::string kernel;
  std::string input;
  std::string output;
  std::map<std::string, std::string> options;
  int64_t pixels = 0;
  std::vector<Rival> rivals;
  std::string check;        ///< a script that examines the output, prints what it found, and may tidy up
  bool up_to_date = false;  ///< times a run that has nothing to do
  bool by_job_file = false;
  std::vector<std::string> other_command;  ///< the arguments of a command that is no bake

  /// The arguments of the command.
  [[nodiscard]] std::vector<std::string> command() const;
  [[nodiscard]] std::string job_text() const;
};

/// With NORMBAKE_BENCH_QUICK set, everything is tiny: that checks the benchmarks and measures nothing.
[[nodiscard]] const std::vector<Workload>& workloads();
[[nodiscard]] int scaled(int side);

/// Changes to NORMBAKE_BENCH_FOLDER, or one in the build folder, and puts the built programs on the search path.
void enter_work_folder();

}  // namespace normbake::bench
