#include <normbake/run.h>

#include <cstdio>

int main(int argc, char** argv) {
  using namespace normbake;
  std::atomic<bool> cancel = false;  // set it from any thread to stop
  const RunOptions options{
      .cancel = &cancel,
      .on_progress = [](const Progress& progress) { std::printf("%.0f%%\n", 100 * progress.fraction); },
  };
  try {
    const RunResult result = run_job_file(argc > 1 ? argv[1] : "job.yaml", options);
    for (const BakeResult& bake : result.bakes) {
      if (bake.status == BakeResult::Status::failed) std::printf("%s\n", bake.error.c_str());
    }
    return result.succeeded() ? 0 : 1;
  } catch (const Error& bad_job_file) {
    std::printf("%s\n", bad_job_file.what());
    return 2;
  }
}
