// CTest runs these on the local disk, and again under each mock of tests/support/network_mock.cpp.

#include "pipeline/state/journal.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <fstream>
#include <numeric>
#include <sstream>
#include <thread>

#include "pipeline/state/content_hash.h"
#include "pipeline/state/journal_files.h"

namespace normbake::test {
namespace {

using Record = Journal::Record;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

class Journals : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "normbake-test-XXXXXX";
    ASSERT_NE(::mkdtemp(name.data()), nullptr);
    folder_ = name;
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] std::vector<Path> files() const { return journal_files::list(folder_); }
  [[nodiscard]] std::optional<Record> saved(const std::string& key) const { return Journal(folder_, false).find(key); }

  [[nodiscard]] std::string all_text() const {
    std::ostringstream text;
    for (const Path& path : files()) text << std::ifstream(path).rdbuf();
    return text.str();
  }

  /// A whole run that saves one record.
  void run_that_puts(const std::string& key, const Record& record = {"built"}) const {
    Journal journal(folder_, true);
    journal.put(key, record);
    journal.compact(false);
    EXPECT_EQ(journal.trouble(), "");
  }

 private:
  Path folder_;
};

std::string line_with(const std::string& json) { return hash_text(json).substr(0, 8) + " " + json + "\n"; }

TEST_F(Journals, ReadTheLinesOfTheFirstReleaseAndPassOverDamagedOnes) {
  const std::string sound = line_with(R"([1,7,"a",["","é \"\\\b\f\n\r\t\u0001/"]])");
  std::ofstream(folder() / "old.state") << sound << line_with(R"([1,6,"a",["older"]])")
                                        << line_with(R"([2,8,"a",["another version"]])")
                                        << line_with(R"([1,8,"a",["unclosed\"]])") << R"(00000000 [1,8,"a",[]])";
  EXPECT_EQ(saved("a"), (Record{"", "é \"\\\b\f\n\r\t\x01/"}));
  run_that_puts("b");
  EXPECT_THAT(all_text(), HasSubstr(sound));
}

TEST_F(Journals, KeepAnyBytes) {
  std::string every_byte(256, '\0');
  std::iota(every_byte.begin(), every_byte.end(), '\0');
  Record record{every_byte, hash_text("a"), std::string(32, 'F'), std::string(200'000, 'x'), "\\u0041"};
  for (const size_t size : {0, 253, 254, 255}) record.emplace_back(size, '0');
  run_that_puts(every_byte, record);
  run_that_puts("", {});
  EXPECT_EQ(saved(every_byte), record);
  EXPECT_EQ(saved(""), Record());
}

TEST_F(Journals, ARunThatChangesNothingWritesNothing) {
  run_that_puts("a");
  run_that_puts("b");
  const std::vector<Path> before = files();
  EXPECT_THAT(before, SizeIs(1));
  run_that_puts("a");
  EXPECT_EQ(files(), before);
}

TEST_F(Journals, PruningDropsWhatWasOnlyVisitedButNotWhatOthersAddedMeanwhile) {
  for (const char* key : {"o1", "o2", "f1"}) run_that_puts(key);
  Journal journal(folder(), true);
  std::vector<std::string> visited;
  journal.for_each('o', [&](const std::string& key, const Record& record) { visited.push_back(key + record[0]); });
  EXPECT_THAT(visited, testing::UnorderedElementsAre("o1built", "o2built"));
  run_that_puts("meanwhile");
  EXPECT_TRUE(journal.find("o1"));
  journal.put("f1", {"changed"});
  journal.compact(true);
  EXPECT_TRUE(saved("o1"));
  EXPECT_FALSE(saved("o2"));
  EXPECT_EQ(saved("f1"), Record{"changed"});
  EXPECT_TRUE(saved("meanwhile"));
}

TEST_F(Journals, AnErasedKeyStaysAwayAndLeavesTheFiles) {
  run_that_puts("gone");
  Journal earlier(folder(), true);
  Journal(folder(), true).erase("gone");
  EXPECT_FALSE(saved("gone"));
  Journal(folder(), false).for_each('g', [](const std::string& key, const Record&) { ADD_FAILURE() << key; });
  run_that_puts("a");
  EXPECT_THAT(all_text(), Not(HasSubstr("gone")));
  earlier.put("b", {});
  earlier.compact(false);
  EXPECT_FALSE(saved("gone"));
  run_that_puts("gone");
  EXPECT_TRUE(saved("gone"));
}

TEST_F(Journals, ALiveRunAndThoseThatEndBesideItKeepAllTheirRecords) {
  run_that_puts("first");
  {
    Journal live(folder(), true);
    live.put("early", {});
    run_that_puts("second");
    EXPECT_TRUE(saved("first"));
    EXPECT_TRUE(saved("second"));
    live.put("late", {});
    EXPECT_EQ(live.trouble(), "");
  }
  for (const char* key : {"first", "second", "early", "late"}) EXPECT_TRUE(saved(key)) << key;
}

TEST_F(Journals, ARunWhoseFileIsRemovedSavesItsRecordsAgain) {
  Journal journal(folder(), true);
  journal.put("early", {});
  std::filesystem::remove(files().at(0));
  journal.put("late", {});
  EXPECT_TRUE(saved("early"));
  EXPECT_TRUE(saved("late"));
}

TEST_F(Journals, ALineAddedAfterAnotherRunHasReadTheFileIsSavedAgain) {
  Journal journal(folder(), true);
  journal.put("early", {});
  const Path taken = journal_files::rename_anew(files().at(0)).value_or("");
  journal.put("late", {});
  journal.compact(false);
  std::filesystem::remove(taken);
  EXPECT_TRUE(saved("late"));
}

TEST_F(Journals, WhatCannotBeReadIsNotRemovedButAnAbandonedDraftIs) {
  std::filesystem::create_directory(folder() / "unreadable.state");
  std::ofstream(folder() / "killed.draft") << "half a line";
  std::filesystem::last_write_time(folder() / "killed.draft",
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  run_that_puts("a");
  EXPECT_THAT(files(), SizeIs(2));
  EXPECT_FALSE(std::filesystem::exists(folder() / "killed.draft"));
}

TEST_F(Journals, RunsThatStartWhileOthersEndLoseNoRecord) {
  constexpr int kRuns = 400;
  run_that_puts("first");
  std::atomic<int> next = 0;
  std::vector<std::jthread> machines(8);
  for (std::jthread& machine : machines) {
    machine = std::jthread([&] {
      for (int run = next++; run < kRuns; run = next++) {
        EXPECT_TRUE(saved("first"));
        run_that_puts(std::to_string(run));
      }
    });
  }
  machines.clear();
  Journal journal(folder(), false);
  for (int run = 0; run < kRuns; ++run) EXPECT_TRUE(journal.find(std::to_string(run))) << run;
}

TEST_F(Journals, ThreadsShareOne) {
  constexpr int kKeys = 300;
  Journal journal(folder(), true);
  std::vector<std::jthread> threads;
  for (const char kind : {'a', 'b', 'c', 'd'}) {
    threads.emplace_back([&, kind] {
      for (int i = 0; i < kKeys; ++i) {
        const std::string key = kind + hash_text(std::to_string(i));
        journal.put(key, {key});
        EXPECT_EQ(journal.find(key), Record{key});
        if (i % 2 == 0) journal.erase(key);
        if (i % 100 == 0) journal.compact(true);
      }
      int count = 0;
      journal.for_each(kind, [&](const std::string&, const Record&) { ++count; });
      EXPECT_EQ(count, kKeys / 2);
      EXPECT_EQ(journal.trouble(), "");
    });
  }
}

}  // namespace
}  // namespace normbake::test
