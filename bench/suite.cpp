#include "bench/suite.h"

#include <cstdio>

#include "bench/workloads.h"

namespace normbake::bench {

benchmark::internal::Benchmark* add_benchmark(const std::string& name, int64_t pixels,
                                              const std::function<void(benchmark::State&)>& body) {
  const auto counted = [pixels, body](benchmark::State& state) {
    body(state);
    state.counters["pixels_per_second"] = {static_cast<double>(pixels), benchmark::Counter::kIsIterationInvariantRate};
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
  return benchmark::RegisterBenchmark(name.c_str(), counted)->Unit(benchmark::kMillisecond);
}

}  // namespace normbake::bench

int main(int argc, char** argv) try {
  using namespace normbake::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  enter_work_folder();
  register_kernel_benchmarks();
  register_file_benchmarks();
  register_job_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
