#include "tools/normbake/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "pipeline/platform/limits.h"
#include "pipeline/platform/output_file.h"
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

/// The soft limit is low only for the sake of programs that call `select`.
void allow_all_open_files() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet
void tune_allocator() {
  // Freed buffers stay with the process: a batch would otherwise spend its time on page faults.
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // Each arena but the first reserves 64 MiB. Together they get a sixteenth of the address space.
  constexpr uint64_t kAddressSpaceForEach = uint64_t{16} * 64 << 20;
  constexpr uint64_t kPlenty = 1024;
  const uint64_t arenas = 1 + address_space_limit() / kAddressSpaceForEach;
  if (arenas < kPlenty) ::mallopt(M_ARENA_MAX, static_cast<int>(arenas));
}

void tune_libraries() {
  // Libraries behind the plug-ins start pools of spinning threads as they load.
  ::setenv("OPENBLAS_NUM_THREADS", "1", 1);
  ::setenv("OPENIMAGEIO_THREADS", "1", 1);
  // Threads and memory are normbake's to manage, and so is the choice of a file's reader. The library leaves these
  // settings to its host, since they hold for the whole process.
  ::setenv("OPENIMAGEIO_OPTIONS",
           "threads=1,exr_threads=-1,try_all_readers=0,limits:imagesize_MB=0,limits:resolution=0", 1);
  ::setenv("GDAL_CACHEMAX", "32", 1);  // MiB
  ::setenv("PROJ_NETWORK", "OFF", 1);
  // GDAL keeps a VRT's sources open.
  constexpr uint64_t kUsualPoolSize = 100;
  if (idle_file_limit() < kUsualPoolSize)
    ::setenv("GDAL_MAX_DATASET_POOL_SIZE", std::to_string(idle_file_limit()).c_str(), 0);
}
// NOLINTEND(concurrency-mt-unsafe)

/// Libraries throw where nobody can catch it when they are refused memory or a thread. Allocates nothing.
[[noreturn]] void end_cleanly() {
  OutputFile::abandon_all();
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
  allow_all_open_files();
  tune_allocator();
  tune_libraries();
  std::set_terminate(end_cleanly);
}

}  // namespace normbake
