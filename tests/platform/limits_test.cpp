#include "pipeline/platform/limits.h"

#include <fmt/core.h>
#include <unistd.h>

#include "pipeline/platform/threads.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::AnyOf;
using testing::Each;
using testing::StartsWith;

using ControlGroups = Workspace;

TEST_F(ControlGroups, TheTightestOfNestedGroupsHolds) {
  write_text("proc/self/cgroup", "0::/jobs/night:1/step\n");
  write_text("sys/fs/cgroup/jobs/memory.max", "8000000\n");
  write_text("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  write_text("sys/fs/cgroup/jobs/night:1/pids.max", "40\n");
  write_text("sys/fs/cgroup/jobs/night:1/step/memory.max", "max\n");
  write_text("sys/fs/cgroup/jobs/night:1/step/cpu.max", "max 100000\n");
  write_text("sys/fs/cgroup/jobs/other/memory.max", "1000\n");
  const GroupLimits limits = read_group_limits(".");
  EXPECT_EQ(default_memory_budget(limits), 4000000);
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.tasks, 40);
  write_text("sys/fs/cgroup/jobs/night:1/memory.high", "6000000\n");
  EXPECT_EQ(read_group_limits(".").memory, 6000000);
}

TEST_F(ControlGroups, AContainerOfVersionOneSeesItsOwnGroupAtTheTop) {
  write_text("proc/self/cgroup", "5:memory:/docker/abc/inner\n3:cpu,cpuacct:/docker/abc\n0::/\n");
  write_text("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write_text("sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "5000000\n");
  write_text("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  write_text("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(read_group_limits(".").memory, 5000000);
  EXPECT_EQ(default_threads(read_group_limits(".")), 1);
  write_text("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(read_group_limits(".").cores, kUnlimited);
}

TEST_F(ControlGroups, WhatIsAbsentOrMalformedSetsNoLimit) {
  EXPECT_EQ(read_group_limits(".").memory, kUnlimited);
  write_text("proc/self/cgroup", "0::/\njunk");
  write_text("sys/fs/cgroup/memory.max", "");
  write_text("sys/fs/cgroup/cpu.max", "100000 0\n");
  EXPECT_EQ(read_group_limits(".").memory, kUnlimited);
  EXPECT_EQ(read_group_limits(".").cores, kUnlimited);
}

using Limits = Workspace;

TEST_F(Limits, FewOpenFilesCostOnlySpeed) {
  ok("normbake-samples rough 32 300 uint16 16 zip 1 tile.tif\n"
     "mkdir in\n"
     "for x in {0..79}; do cp tile.tif in/${x}_0.tif; done");
  const std::string bake = "normbake planar 'in/{x}_{y}.tif' --threads 32 --quiet -o ";
  ok(bake + "free.tif");
  ok("ulimit -n 32\n" + bake + "tight.tif");
  ok("cmp free.tif tight.tif");
}

#ifndef __SANITIZE_ADDRESS__  // the sanitizer needs terabytes of address space, and a thread of its own

TEST_F(Limits, LittleAddressSpaceCostsSpeedOrGivesAnError) {
  ok("normbake-samples rough 1024 2048 uint16 0 zip 1 a.png");
  const std::string bake = "normbake planar a.png -o out/a.png --threads 64";
  for (const int megabytes : {30, 35, 40, 50, 100}) {
    const Outcome outcome = shell(fmt::format("ulimit -v {}000\n{}", megabytes, bake));
    EXPECT_THAT(outcome.status, AnyOf(0, 1)) << megabytes << outcome.err;
    EXPECT_EQ(outcome.status == 1, outcome.err.find("memory") != std::string::npos) << megabytes << outcome.err;
    EXPECT_THAT(files_in("out"), Each(Not(StartsWith("."))));
  }
  ok("ulimit -v 300000\n" + bake);
  ok("ulimit -v 1000000\n" + bake);
  EXPECT_THAT(fails(1, "ulimit -v 100000\nnormbake planar a.png -o a.tga"), HasSubstr("raise 'ulimit -v'"));
}

TEST_F(Limits, NoRoomForThreadsCostsOnlySpeed) {
  write_image("a.png", noise_image({256, 2048}));
  ok("normbake planar a.png -o free.png");
  // The limit does not bind root, so root runs as another user who may still use every file.
  const std::string as_user =
      ::geteuid() == 0 ? "setpriv --reuid 54321 --inh-caps +dac_override --ambient-caps +dac_override " : "";
  if (shell(as_user + "true").status != 0) GTEST_SKIP() << "cannot become another user";
  for (const int tasks : {1, 2, 6}) {
    ok(fmt::format("{}prlimit --nproc={} normbake planar a.png -o tight.png --threads 16", as_user, tasks));
    ok("cmp free.png tight.png");
  }
}

#endif

}  // namespace
}  // namespace normbake::test
