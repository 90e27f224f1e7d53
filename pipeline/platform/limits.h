#pragma once

#include <cstdint>
#include <filesystem>

// What the machine, the process's control groups and `ulimit` allow, and how that is shared out.
namespace normbake {

inline constexpr uint64_t kUnlimited = UINT64_MAX;

/// The tightest limits of the process's control groups and of those around them.
struct GroupLimits {
  uint64_t memory = kUnlimited;  ///< bytes
  uint64_t cores = kUnlimited;   ///< the CPU quota, rounded up
  uint64_t tasks = kUnlimited;   ///< processes and threads
};

/// Reads cgroup v1 and v2 from `proc` and `sys` below `root`. What is absent or malformed sets no limit.
[[nodiscard]] GroupLimits read_group_limits(const std::filesystem::path& root);
/// This process's, as they were at the first call.
[[nodiscard]] const GroupLimits& group_limits();

/// Half of the machine's memory, of the control group's or of the address space, whichever is least.
[[nodiscard]] uint64_t default_memory_budget(const GroupLimits& group = group_limits());

/// What the user has given, or for 0 the default.
[[nodiscard]] inline uint64_t memory_budget(uint64_t given) { return given > 0 ? given : default_memory_budget(); }

/// `ulimit -v` or `-d`, in bytes.
[[nodiscard]] uint64_t address_space_limit();

/// How many files one pool may hold open while nobody reads them: a quarter of `ulimit -n`.
[[nodiscard]] uint64_t idle_file_limit();

/// As many of `wanted` threads, the caller among them, as the limits on address space, open files and tasks leave
/// room for. At least 1.
[[nodiscard]] int affordable_threads(int wanted);

}  // namespace normbake
