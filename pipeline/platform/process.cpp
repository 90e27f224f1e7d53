#include "normbake/process.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "pipeline/platform/limits.h"
#include "pipeline/platform/output_file.h"
#include "pipeline/platform/scratch_folder.h"

namespace normbake {
namespace {

/// The soft limit is low only for the sake of programs that call `select`.
void allow_all_open_files() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet
void tune_allocator(uint64_t budget) {
  // Freed buffers stay with the process: a batch would otherwise spend its time on page faults. They stay with the
  // thread that had them, and come on top of the budget, so they may be only a small share of it.
  const uint64_t most_kept = budget / 64;
  ::mallopt(M_MMAP_THRESHOLD, static_cast<int>(std::min<uint64_t>(most_kept, 32 << 20)));
  ::mallopt(M_TRIM_THRESHOLD, static_cast<int>(std::min<uint64_t>(most_kept, 128 << 20)));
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
  // Threads and memory are normbake's to manage, and so is the choice of a file's reader.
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

}  // namespace

void dedicate_process(uint64_t memory) {
  allow_all_open_files();
  tune_allocator(memory_budget(memory));
  tune_libraries();
}

void abandon_outputs() {
  OutputFile::abandon_all();
  ScratchFolder::abandon_all();
}

}  // namespace normbake
