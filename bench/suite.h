#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

namespace normbake::bench {

void register_kernel_benchmarks();
void register_file_benchmarks();
void register_job_benchmarks();

/// Registers `body`, which handles `pixels` in each iteration. If it throws, the suite fails.
benchmark::internal::Benchmark* add_benchmark(const std::string& name, int64_t pixels,
                                              const std::function<void(benchmark::State&)>& body);

}  // namespace normbake::bench
