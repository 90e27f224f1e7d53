#include "pipeline/platform/limits.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

#include "normbake/plane.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

namespace fs = std::filesystem;

/// The positive numbers that a file starts with. "max" and -1 mean that there is no limit.
std::vector<uint64_t> numbers_in(const fs::path& path) {
  std::ifstream file(path);
  std::vector<uint64_t> numbers;
  for (int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

void lower_to_file(uint64_t& limit, const fs::path& path) {
  for (const uint64_t number : numbers_in(path)) limit = std::min(limit, number);
}

/// In each period, the group may run for its quota.
void lower_to_quota(uint64_t& cores, const std::vector<uint64_t>& quota_and_period) {
  if (quota_and_period.size() == 2) cores = std::min(cores, divide_up(quota_and_period[0], quota_and_period[1]));
}

/// `controller` is empty in v2, where one folder has all the limits.
void lower_to_group(GroupLimits& limits, const std::string& controller, const fs::path& folder) {
  if (controller.empty()) {
    lower_to_file(limits.memory, folder / "memory.max");
    lower_to_file(limits.memory, folder / "memory.high");
    lower_to_file(limits.tasks, folder / "pids.max");
    lower_to_quota(limits.cores, numbers_in(folder / "cpu.max"));
  } else if (controller == "memory") {
    lower_to_file(limits.memory, folder / "memory.limit_in_bytes");
  } else if (controller == "pids") {
    lower_to_file(limits.tasks, folder / "pids.max");
  } else if (controller == "cpu") {
    std::vector<uint64_t> numbers = numbers_in(folder / "cpu.cfs_quota_us");
    if (numbers.empty()) return;
    std::ranges::copy(numbers_in(folder / "cpu.cfs_period_us"), std::back_inserter(numbers));
    lower_to_quota(limits.cores, numbers);
  }
}

/// A container may see its own group at `mount`, and yet be told the whole path from the host's root.
fs::path visible_part(const fs::path& mount, const fs::path& group) {
  std::error_code error;
  std::string rest = group.lexically_normal().relative_path();
  while (!rest.empty() && !fs::is_directory(mount / rest, error)) {
    const size_t slash = rest.find('/');
    rest = slash == std::string::npos ? "" : rest.substr(slash + 1);
  }
  return rest;
}

uint64_t soft_limit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? kUnlimited : limit.rlim_cur;
}

/// Other processes count against the limits on tasks, so only trying tells how many more threads there can be.
uint64_t startable_threads(uint64_t wanted) {
  struct sysinfo machine {};
  ::sysinfo(&machine);
  if (std::min(soft_limit(RLIMIT_NPROC), group_limits().tasks) > machine.procs + wanted) return wanted;

  std::mutex gate;
  std::vector<std::jthread> started;
  const std::lock_guard closed(gate);
  try {
    while (started.size() < wanted) started.emplace_back([&] { const std::lock_guard passed(gate); });
  } catch (const std::system_error&) {
    return started.size();
  }
  return wanted;
}

}  // namespace

GroupLimits read_group_limits(const fs::path& root) {
  GroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "4:cpu,cpuacct:/path" in v1, and "0::/path" in v2.
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path)) {
    for (const std::string& controller : controllers.empty() ? std::vector{controllers} : split(controllers, ',')) {
      const fs::path mount = root / "sys/fs/cgroup" / controller;
      lower_to_group(limits, controller, mount);
      for (fs::path group = visible_part(mount, path); !group.empty(); group = group.parent_path()) {
        lower_to_group(limits, controller, mount / group);
      }
    }
  }
  return limits;
}

const GroupLimits& group_limits() {
  static const GroupLimits limits = read_group_limits("/");
  return limits;
}

uint64_t default_memory_budget(const GroupLimits& group) {
  const uint64_t machine = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  return std::min({machine, group.memory, address_space_limit()}) / 2;
}

uint64_t address_space_limit() { return std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)); }

uint64_t idle_file_limit() { return std::max<uint64_t>(soft_limit(RLIMIT_NOFILE) / 4, 1); }

int affordable_threads(int wanted) {
  // The plug-ins' libraries may be mapped later. Of the rest, the threads' stacks and heaps get about an eighth.
  constexpr uint64_t kAddressSpaceForPlugins = 512 << 20;
  constexpr uint64_t kAddressSpaceForEach = 64 << 20;
  const uint64_t spare_space = std::max(address_space_limit(), kAddressSpaceForPlugins) - kAddressSpaceForPlugins;
  // A bake holds its input, outputs and spools open, and idle files take up to half of the limit.
  constexpr uint64_t kFilesForEach = 12;
  const uint64_t threads = std::min({static_cast<uint64_t>(wanted), 1 + spare_space / kAddressSpaceForEach,
                                     soft_limit(RLIMIT_NOFILE) / kFilesForEach});
  if (threads <= 1) return 1;
  // Half of the room is left to libraries and to other processes.
  return 1 + static_cast<int>(startable_threads(2 * (threads - 1)) / 2);
}

}  // namespace normbake
