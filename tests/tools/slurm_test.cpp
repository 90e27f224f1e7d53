#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

/// `normbake-slurm` with a mock of `sbatch`, and a `normbake` that notes its arguments in `calls`.
class Slurm : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_image("a.png", noise_image({16, 16}));
    write_text("jobs.yaml", "jobs: {kernel: planar, input: a.png, outputs: out/a.png}");
    write_text("bin/normbake", "#!/bin/sh\necho \"$*\" >>\"$calls\"\nexec \"$real\" \"$@\"\n");
    ok("chmod +x bin/normbake");
  }

  static std::string submit(const std::string& arguments) {
    return "rm -f calls\n"
           "export calls=$PWD/calls real=$(command -v normbake)\n"
           "PATH=$PWD/bin:$project/tests/slurm/mock:$PATH\n"
           "$project/tools/normbake-slurm jobs.yaml 2 " +
           arguments;
  }
};

TEST_F(Slurm, TasksGetTheirOwnMemoryFigureAndNotTheSubmitters) {
  const std::string in_a_job = "export SLURM_MEM_PER_NODE=64000 SLURM_MEM_PER_CPU=8000 memory=--memory=1\n";
  ok(in_a_job + submit("report.json --mem-per-cpu=200"));
  EXPECT_THAT(read_text("calls"), HasSubstr("--threads 2 --memory=300M"));
  ok(in_a_job + submit("report.json --mem=1000"));
  EXPECT_THAT(read_text("calls"), HasSubstr("--threads 2 --memory=750M"));
  ok(in_a_job + submit("report.json"));
  EXPECT_THAT(read_text("calls"), Not(HasSubstr("--memory")));
}

TEST_F(Slurm, ReportsAndLogsReachAFolderOfAnyName) {
  for (const std::string folder : {"100%a", "back\\slash"}) {
    write_image("a.png", noise_image({16, 16}));
    ok(submit("'" + folder + "/report.json'"));
    EXPECT_THAT(files_in(folder), testing::ElementsAre("report.json"));
    write_text("a.png", "junk");
    (void)fails(1, submit("'" + folder + "/report.json'"));
    EXPECT_THAT(ok("cat '" + folder + "'/report.json.*/[12].log"), HasSubstr("a.png"));
  }
}

}  // namespace
}  // namespace normbake::test
