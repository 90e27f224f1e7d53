#include "bench/measure.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace normbake::bench {
namespace {

namespace fs = std::filesystem;

std::string read_file(const char* name) {
  std::ostringstream text;
  text << std::ifstream(name).rdbuf();
  return text.str();
}

/// GNU time starts the program, because a child of this process would inherit its peak memory.
Measurement run_process(std::vector<std::string> words) {
  const std::string shown = words[0] + " ... " + words.back();
  words.insert(words.begin(), {"time", "--format=%M", "--output=peak.txt"});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  // Truncating a file that has content would make ext4 flush it, on the clock.
  for (const char* name : {"peak.txt", "printed.txt"}) fs::remove(name);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "printed.txt", O_WRONLY | O_CREAT, 0666);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  if (status == 0) ::waitpid(child, &status, 0);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) throw std::runtime_error("failed: " + shown);
  return {elapsed.count(), 1024 * std::stoull(read_file("peak.txt")), output_bytes()};
}

Contender from_scratch(std::vector<std::string> words) {
  return [words = std::move(words)] {
    clear_outputs();
    return run_process(words);
  };
}

}  // namespace

std::string run_script(const std::string& script) {
  run_process({"bash", "-ec", script});
  return read_file("printed.txt");
}

void clear_outputs() {
  fs::remove_all("out");
  fs::remove_all(".job.yaml.normbake");
  fs::create_directory("out");
  ::sync();
}

uint64_t output_bytes() {
  uint64_t bytes = 0;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator("out", absent)) {
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  return bytes;
}

Contender through_command(const Workload& workload, const std::string& program, const std::vector<std::string>& flags) {
  if (workload.up_to_date || workload.by_job_file) return through_job_file(workload, program, flags);
  std::vector<std::string> words = workload.command();
  words.insert(words.begin(), program);
  words.insert(words.end(), flags.begin(), flags.end());
  return from_scratch(words);
}

Contender through_job_file(const Workload& workload, const std::string& program,
                           const std::vector<std::string>& flags) {
  std::vector<std::string> words{program, "run", "job.yaml", "--quiet"};
  words.insert(words.end(), flags.begin(), flags.end());
  return [&workload, words] {
    std::ofstream("job.yaml") << workload.job_text();
    if (!workload.up_to_date) return from_scratch(words)();
    const std::string builder = words[0] + " " + workload.name;
    if (read_file("out/.built-by") != builder) {
      from_scratch(words)();
      std::ofstream("out/.built-by") << builder;
    }
    return run_process(words);
  };
}

Contender through_script(const std::string& script) { return from_scratch({"sh", "-c", script}); }

}  // namespace normbake::bench
