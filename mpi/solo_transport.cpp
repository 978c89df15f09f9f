// A job of one rank, in which a collective is a copy. It never starts MPI.
#include <algorithm>
#include <cerrno>
#include <deque>
#include <fstream>
#include <map>

#include "core/buffer.h"
#include "core/error.h"
#include "mpi/transport.h"
#include "system/descriptor.h"

namespace wavebench::mpi::detail {
namespace {

class SoloSegment final : public Segment {
 public:
  explicit SoloSegment(std::int64_t bytes) : memory_(bytes) {}
  std::byte* data() override { return memory_.data(); }
  void synchronise() override {}

 private:
  Buffer<std::byte> memory_;
};

class SoloTally final : public Tally {
 public:
  void start(std::int64_t increment) override {
    before_ = value_;
    value_ += static_cast<std::uint64_t>(increment);
  }
  std::int64_t finish() override { return static_cast<std::int64_t>(before_); }

 private:
  std::uint64_t value_ = 0;
  std::uint64_t before_ = 0;
};

class SoloLock final : public Lock {
 public:
  void acquire() override {}
  void release() override {}
};

class SoloCell final : public Cell {
 public:
  std::int64_t load() override { return value_; }
  void store(std::int64_t value) override { value_ = value; }

 private:
  std::int64_t value_ = 0;
};

class SoloFile final : public File {
 public:
  explicit SoloFile(const std::string& path) : file_(path, std::ios::in | std::ios::out | std::ios::binary) {
    check();
  }
  void write_at(std::int64_t offset, ConstBytes bytes) override {
    file_.seekp(offset).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    check();
  }
  void close() override {
    file_.close();
    check();
  }

 private:
  void check() const {
    if (!file_) throw Error(error_text(errno));
  }

  std::fstream file_;
};

void copy(const std::byte* from, std::size_t size, std::byte* to) {
  if (from != to) std::copy_n(from, size, to);
}

class SoloTransport final : public Transport {
 public:
  Membership membership() const override { return {}; }

  void barrier() override {}
  void rest_at_barrier() override {}
  void broadcast(Bytes, int) override {}
  void allgather(ConstBytes mine, std::byte* all, std::size_t part) override { copy(mine.data(), part, all); }
  void allreduce(ConstBytes mine, std::byte* result, Number, Reduce) override {
    copy(mine.data(), mine.size(), result);
  }
  void gather(const std::byte* mine, std::byte* all, std::size_t part, int) override {
    copy(mine, part, all);
  }
  void scatter(const std::byte* all, std::byte* mine, std::size_t part, int) override {
    copy(all, part, mine);
  }
  void gatherv(ConstBytes mine, std::byte* all, Sizes, int) override { copy(mine.data(), mine.size(), all); }
  void scatterv(const std::byte* all, Sizes, std::int64_t, Bytes mine, int) override {
    copy(all, mine.size(), mine.data());
  }

  void send(ConstBytes bytes, int, int tag) override { mail_[tag].emplace_back(bytes.begin(), bytes.end()); }
  void receive(const std::function<std::byte*(std::size_t)>& make_room, int, int tag) override {
    auto& queue = mail_[tag];
    if (queue.empty()) throw Error("the only rank waits for a message that it has not sent");
    copy(queue.front().data(), queue.front().size(), make_room(queue.front().size()));
    queue.pop_front();
  }
  void poll() override {}
  bool allows_polling_thread() const override { return false; }

  std::shared_ptr<Transport> split(int) override { return solo_transport(); }
  std::shared_ptr<Transport> split_by_node() override { return solo_transport(); }
  std::shared_ptr<Transport> link(Transport&) override { throw no_workers(); }
  std::shared_ptr<Transport> spawn(const std::vector<std::string>&, int) override { throw no_workers(); }
  std::shared_ptr<Transport> parent() override { return nullptr; }
  void disconnect() override {}

  std::unique_ptr<Segment> share(std::int64_t bytes) override { return std::make_unique<SoloSegment>(bytes); }
  std::unique_ptr<Tally> tally(CounterKind) override { return std::make_unique<SoloTally>(); }
  std::unique_ptr<Lock> queue_lock() override { return std::make_unique<SoloLock>(); }
  std::unique_ptr<Cell> cell(int) override { return std::make_unique<SoloCell>(); }
  std::unique_ptr<File> open(const std::string& path) override { return std::make_unique<SoloFile>(path); }

 private:
  static Unavailable no_workers() {
    return Unavailable("workers need MPI, which this process has not started");
  }

  std::map<int, std::deque<std::vector<std::byte>>> mail_;
};

}  // namespace

std::shared_ptr<Transport> solo_transport() { return std::make_shared<SoloTransport>(); }

}  // namespace wavebench::mpi::detail
