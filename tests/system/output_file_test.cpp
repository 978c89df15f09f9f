#include "system/output_file.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/io/refusal.h"
#include "tests/system/scratch_folder.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

TEST(OutputFile, ReplacesTheOlderFileOnlyOnCommit) {
  const ScratchFolder folder;
  const std::string path = folder.write("out", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  OutputFile(path).append("abandoned");
  check_writable(path);
  EXPECT_EQ(folder.names(), Names{"out"});

  OutputFile file(path);
  file.append("new");
  EXPECT_EQ(folder.read("out"), "old");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new");
  EXPECT_EQ(folder.names(), Names{"out"});
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(OutputFile, APairChangesTogetherOrNotAtAll) {
  const ScratchFolder folder;
  const std::string record = folder.write("out.json", "old record");
  const auto write_pair = [&](const auto& meanwhile) {
    OutputFile file(folder.path("out"));
    OutputFile companion(record);
    file.append("new");
    companion.append("new record");
    meanwhile();
    file.commit_with(companion);
  };
  EXPECT_NE(
      refusal([&] { write_pair([&] { fs::create_directory(folder.path("out")); }); }).find("cannot write"),
      std::string::npos);
  EXPECT_EQ(folder.read("out.json"), "old record");
  EXPECT_EQ(folder.names(), (Names{"out", "out.json"}));

  fs::remove(folder.path("out"));
  write_pair([] {});
  EXPECT_EQ(folder.read("out") + ", " + folder.read("out.json"), "new, new record");
  EXPECT_EQ(folder.names(), (Names{"out", "out.json"}));
}

TEST(OutputFile, ASignalWaitsForTheStepsThatDeferIt) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto interrupted = [] {
    const UnfinishedFile handles_signals("/absent/file");
    const DeferredSignals deferred;
    std::raise(SIGTERM);
    std::fputs("the last step", stderr);
  };
  EXPECT_EXIT(interrupted(), testing::KilledBySignal(SIGTERM), "the last step");
}

TEST(OutputFile, WritesThroughLinks) {
  const ScratchFolder folder;
  fs::create_symlink("target", folder.path("link"));
  for (const char* text : {"while the link dangles", "and again"}) {
    write_file(folder.path("link"), text);
    EXPECT_TRUE(fs::is_symlink(folder.path("link")));
    EXPECT_EQ(folder.read("target"), text);
  }
  fs::create_symlink("loop", folder.path("loop"));
  EXPECT_NE(refusal([&] { check_writable(folder.path("loop")); }).find("symbolic links"), std::string::npos);
}

TEST(OutputFile, FeedsAPipeInOrderAndKeepsIt) {
  const ScratchFolder folder;
  const std::string path = folder.path("pipe");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const Descriptor reader(open(path.c_str(), O_RDONLY | O_NONBLOCK));
  OutputFile file(path);
  file.write_at(2, std::as_bytes(std::span("cd", 2)));
  file.write_at(0, std::as_bytes(std::span("ab", 2)));
  file.commit();
  std::string received(4, ' ');
  EXPECT_EQ(::read(reader.get(), received.data(), received.size()), 4);
  EXPECT_EQ(received, "abcd");
  EXPECT_TRUE(fs::is_fifo(path));
}

TEST(OutputFile, TakesTheLongestName) {
  const ScratchFolder folder;
  const std::string name(255, 'n');
  write_file(folder.path(name), "text");
  EXPECT_EQ(folder.read(name), "text");
}

TEST(OutputFile, RefusesMoreThanTheDiskHolds) {
  const ScratchFolder folder;
  const auto reserve = [&] {
    OutputFile(folder.path("out")).reserve(std::numeric_limits<std::int64_t>::max());
  };
  EXPECT_NE(refusal(reserve).find("MB free"), std::string::npos);
  EXPECT_EQ(folder.names(), Names{});
}

TEST(OutputFile, RefusesAReadOnlyFile) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write any file";
  const ScratchFolder folder;
  const std::string path = folder.write("out", "old");
  fs::permissions(path, fs::perms::owner_read);
  EXPECT_NE(refusal([&] { check_writable(path); }).find("permission denied"), std::string::npos);
}

}  // namespace
}  // namespace wavebench
