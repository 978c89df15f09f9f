// A queue lock after Mellor-Crummey and Scott (1991): first come, first served, and each rank waits on a flag
// in its own memory. Rank 0 holds the tail of the queue.
//
// Their lock empties the tail by compare-and-swap, but MPI makes concurrent operations on a word atomic only
// if they are the same one (the default of accumulate_ops). So this one only swaps, and never empties the
// tail. Each entry in the queue has a mailbox, where its rank signs when it leaves, and its successor when it
// arrives. Whichever signs second sees the other. The mailboxes are on rank 0 too, since a rank that has left
// may be computing, and slow to answer.
#include <optional>

#include "mpi/backoff.h"
#include "mpi/native/integer_window.h"

namespace wavebench::mpi::detail {
namespace {

enum Place { handed_over, tail, first_mailbox };

constexpr int tail_owner = 0;
// Once a rank has had the lock again, its earlier successor has signed, and that mailbox is free.
constexpr int mailboxes_per_rank = 2;

class QueueLock final : public Lock {
 public:
  explicit QueueLock(NativeTransport& ranks)
      : ranks_(ranks.shared_from_this()),
        rank_(ranks.membership().rank),
        size_(ranks.membership().size),
        entry_(rank_),
        window_(ranks, first_mailbox + (rank_ == tail_owner ? mailboxes_per_rank * size_ : 0)) {}

  void acquire() override {
    ranks_->poll();  // Rank 0 needs no message to reach the tail: let those who asked before it in first.
    entry_ += size_;
    const std::int64_t predecessor = window_.swap(tail_owner, tail, entry_);
    if (predecessor == 0 || sign(predecessor)) return;
    for (const Backoff backoff(ranks_->membership().oversubscribed);; backoff.pause()) {
      ranks_->poll();
      if (window_.swap(rank_, handed_over, 0) != 0) return;
    }
  }

  void release() override {
    if (const std::optional<int> successor = sign(entry_)) window_.swap(*successor, handed_over, 1);
  }

 private:
  /// Returns the rank that signed that entry's mailbox first, if one did. A signature holds the entry's turn,
  /// so that an old one needs no clearing.
  std::optional<int> sign(std::int64_t entry) const {
    const std::int64_t turn = entry / size_;
    const auto mailbox = static_cast<int>(first_mailbox + entry % (mailboxes_per_rank * size_));
    const std::int64_t before = window_.swap(tail_owner, mailbox, turn * size_ + rank_);
    if (before / size_ != turn) return std::nullopt;
    return static_cast<int>(before % size_);
  }

  std::shared_ptr<NativeTransport> ranks_;
  int rank_;
  std::int64_t size_;
  std::int64_t entry_;  ///< turn * size + rank. Turns count from 1, so a fresh window is an empty queue.
  IntegerWindow window_;
};

}  // namespace

std::unique_ptr<Lock> NativeTransport::queue_lock() { return std::make_unique<QueueLock>(*this); }

}  // namespace wavebench::mpi::detail
