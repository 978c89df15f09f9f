#include <gmock/gmock.h>
#include <pty.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

#include "core/error.h"
#include "system/child_process.h"
#include "system/descriptor.h"

namespace wavebench {
namespace {

using testing::ElementsAre;
using testing::Optional;
using testing::StartsWith;

void ignore(const ChildMessage& /*message*/) {}

TEST(ChildMessage, CarriesAnyTextOnOneLine) {
  const ChildMessage sent{"kind",
                          {"a\tb\nc", "", "\\x41 %s \xff", "ñ", ChildMessage{"inner"}.line(), "-1.5"}};
  EXPECT_EQ(sent.line().find_first_of("\r\n"), sent.line().size() - 1);
  const std::vector<ChildMessage> heard = messages_in(sent.line());
  ASSERT_EQ(heard.size(), 1);
  EXPECT_EQ(heard[0].kind, "kind");
  EXPECT_EQ(heard[0].words, sent.words);
  EXPECT_EQ(heard[0].number(5), -1.5);
  EXPECT_EQ(heard[0].word(6), "");
}

TEST(ChildMessage, IsFoundAmongALaunchersOutput) {
  std::string line = ChildMessage{"ranks", {"2"}}.line();
  line.pop_back();
  const std::vector<ChildMessage> heard = messages_in("a banner\n[0] " + line + "\r\n\nmore\ttext\n" + line);
  ASSERT_EQ(heard.size(), 1);
  EXPECT_THAT(heard[0].words, ElementsAre("2"));
}

TEST(ChildMessage, DoesNotTakeItsWordsFromOneThatCutsIn) {
  const std::string first = ChildMessage{"watchdog", {"0", "error", "404"}}.line();
  const ChildMessage second{"watchdog", {"1", "error", "404"}};
  for (std::size_t cut = 1; cut < first.size(); ++cut) {
    const auto heard = messages_in(first.substr(0, cut) + second.line() + first.substr(cut));
    ASSERT_EQ(heard.size(), 1) << cut;
    EXPECT_EQ(heard[0].words, second.words) << cut;
  }
}

TEST(ChildMessage, PassesATerminalUntouchedAndLeavesItAsItWas) {
  std::array<int, 2> ends{};
  if (openpty(&ends[0], &ends[1], nullptr, nullptr, nullptr) != 0)
    GTEST_SKIP() << "no terminal: " << error_text(errno);
  const Descriptor launcher(ends[0]);
  const Descriptor rank(ends[1]);
  const std::string line = ChildMessage{"case", {"202", "MPI_Bcast"}}.line();
  ASSERT_TRUE(write_whole_line(rank.get(), line));
  std::array<char, 256> heard{};
  ASSERT_GT(read(launcher.get(), heard.data(), heard.size() - 1), 0);
  EXPECT_EQ(heard.data(), line);
  termios after{};
  ASSERT_EQ(tcgetattr(rank.get(), &after), 0);
  EXPECT_NE(after.c_oflag & OPOST, 0);
}

TEST(RunForked, PassesOnMessagesLongerThanAPipeHolds) {
  const std::string text(300000, 'x');
  std::vector<std::string> heard;
  const auto work = [&](const MessageSink& send) {
    send({"long", {text}});
    send({"short", {"y"}});
  };
  EXPECT_EQ(run_forked(work, [&](const ChildMessage& message) { heard.push_back(message.word(0)); }),
            std::nullopt);
  EXPECT_THAT(heard, ElementsAre(text, "y"));
}

TEST(RunForked, SaysHowAChildEndedEarly) {
  EXPECT_EQ(run_forked([](const MessageSink&) { _exit(0); }, ignore), "ended with exit status 0");
  EXPECT_EQ(run_forked([](const MessageSink&) { std::raise(SIGKILL); }, ignore),
            "crashed with signal 9 (Killed)");
}

TEST(RunForked, KeepsTheStatusIfChildSignalsWereIgnored) {
  std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(run_forked([](const MessageSink&) { _exit(3); }, ignore), "ended with exit status 3");
}

TEST(RunForked, ThrowsWhatTheChildThrew) {
  const auto call = [] { return run_forked([](const MessageSink&) { throw Error("no\tgood"); }, ignore); };
  EXPECT_THAT(call, testing::ThrowsMessage<InputError>("no\tgood"));
}

TEST(RunForked, EndsASilentChildThatIgnoresSigterm) {
  pid_t child = 0;
  const auto work = [](const MessageSink& send) {
    std::signal(SIGTERM, SIG_IGN);
    send({"id", {std::to_string(getpid())}});
    for (;;) pause();
  };
  const auto hear = [&](const ChildMessage& message) { child = static_cast<pid_t>(message.number(0)); };
  EXPECT_THAT(run_forked(work, hear, 0.1, [&] { return child == 0; }), Optional(StartsWith("hung")));
  EXPECT_TRUE(kill(child, 0) != 0 && errno == ESRCH);
}

TEST(RunForked, AnExcusePostponesTheTimeout) {
  const auto work = [](const MessageSink&) { std::this_thread::sleep_for(std::chrono::milliseconds(500)); };
  EXPECT_EQ(run_forked(work, ignore, 0.1, [] { return true; }), std::nullopt);
}

}  // namespace
}  // namespace wavebench
