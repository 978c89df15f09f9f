#include "system/conversation.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <vector>

#include "system/stopped.h"

namespace wavebench {
namespace {

constexpr const char* line_variable = "WAVEBENCH_LINE";
constexpr std::size_t longest_message = 1024;

// If the other end has gone, the next receive_message says so.
void send_message(const Descriptor& end, const ChildMessage& message) {
  const std::string line = message.line();
  send(end.get(), line.data(), line.size(), MSG_NOSIGNAL);
}

std::optional<ChildMessage> receive_message(const Descriptor& end) {
  std::array<char, longest_message> packet{};
  const ssize_t size = TEMP_FAILURE_RETRY(recv(end.get(), packet.data(), packet.size(), 0));
  if (size <= 0) return std::nullopt;
  const std::vector<ChildMessage> messages = messages_in({packet.data(), static_cast<std::size_t>(size)});
  return messages.empty() ? std::nullopt : std::optional(messages.front());
}

}  // namespace

LineToChild::LineToChild() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Stopped("cannot make a socket: " + error_text(errno));
  own_end_ = Descriptor(ends[0]);
  child_end_ = Descriptor(ends[1]);
}

void LineToChild::pass_on() const {
  fcntl(child_end_.get(), F_SETFD, 0);
  setenv(line_variable, std::to_string(child_end_.get()).c_str(), 1);
}

void LineToChild::converse(Child& child, double timeout_seconds, const Talk& talk) {
  child_end_.close();
  talk([&](const ChildMessage& question) -> std::optional<ChildMessage> {
    send_message(own_end_, question);
    child.resume();
    if (!child.wait_for_input(own_end_.get(), timeout_seconds)) return std::nullopt;
    std::optional<ChildMessage> answer = receive_message(own_end_);
    if (answer) child.pause();
    return answer;
  });
  own_end_.close();
  child.resume();
}

LineToParent::LineToParent() {
  const char* text = std::getenv(line_variable);
  if (text == nullptr) return;
  // A wrapper may have passed the variable on, and not the socket.
  const int descriptor = static_cast<int>(std::strtol(text, nullptr, 10));
  int type = 0;
  socklen_t size = sizeof type;
  if (getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &size) != 0 || type != SOCK_SEQPACKET) return;
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  end_ = Descriptor(descriptor);
}

std::optional<ChildMessage> LineToParent::hear() const { return end_ ? receive_message(end_) : std::nullopt; }

void LineToParent::answer(const ChildMessage& message) const { send_message(end_, message); }

}  // namespace wavebench
