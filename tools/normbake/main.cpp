#include <cstdio>

#include "normbake/process.h"
#include "tools/normbake/command_line.h"
#include "tools/normbake/console.h"
#include "tools/normbake/process.h"
#include "tools/normbake/signals.h"

namespace normbake {
namespace {

ExitStatus run(std::span<const std::string> words) {
  ExitStatus on_error = kBadUsage;
  try {
    Arguments arguments;
    const Command* command = parse_command_line(words, arguments);
    if (command == nullptr) return kSucceeded;
    apply_common_flags(arguments);
    dedicate_process(arguments.run.memory);
    const Action action = command->prepare(arguments);

    on_error = kFailed;
    arguments.run.cancel = &catch_stop_signals();
    return action();
  } catch (const std::bad_alloc&) {
    print_problem("out of memory; raise 'ulimit -v', or give fewer --threads");
    return kFailed;
  } catch (const std::exception& error) {
    print_error(error);
    return on_error;
  }
}

}  // namespace
}  // namespace normbake

int main(int argc, char** argv) {
  using namespace normbake;
  set_up_process();
  ExitStatus status = run(std::vector<std::string>(argv + 1, argv + argc));
  end_by_caught_signal();
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && status == kSucceeded) {
    print_problem("cannot write to standard output");
    status = kFailed;
  }
  return status;
}
