#include "tools/normbake/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "normbake/process.h"
#include "tools/normbake/command.h"

namespace normbake {
namespace {

/// The next file to be opened would take a closed stream's number, and with it the log.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) != -1) continue;
    // `open` returns the lowest free number. Without /dev, a folder holds the place as well.
    if (::open("/dev/null", O_RDWR) < 0) ::open("/", O_RDONLY);
  }
}

/// Libraries throw where nobody can catch it when they are refused memory or a thread. Allocates nothing.
[[noreturn]] void end_cleanly() {
  abandon_outputs();
  const char* cause = "a library gave up";
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::exception& error) {
    cause = error.what();  // lives on, since its first handler never ends
  } catch (...) {
    cause = "a library failed";
  }
  std::fprintf(stderr, "normbake cannot go on: %s; raise 'ulimit -v' and 'ulimit -u', or give fewer --threads\n",
               cause);
  std::_Exit(kFailed);
}

}  // namespace

void set_up_process() {
  fill_closed_streams();
  std::set_terminate(end_cleanly);
}

}  // namespace normbake
