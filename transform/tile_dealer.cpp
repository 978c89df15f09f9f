#include "transform/tile_dealer.h"

#include <utility>

#include "transform/rank_steps.h"

namespace wavebench::mpi {

TileDealer::TileDealer(Communicator ranks, Schedule schedule) : ranks_(std::move(ranks)) {
  if (schedule != Schedule::dynamic || ranks_.size() == 1) return;
  counter_.emplace(ranks_);
  if (ranks_.is_root()) server_.emplace(ranks_);
}

void TileDealer::deal(std::int64_t count, const std::function<void(std::int64_t)>& work) {
  if (!counter_) {
    return on_each_rank(ranks_, [&] {
      for (std::int64_t index = ranks_.rank(); index < count; index += ranks_.size()) work(index);
    });
  }
  start_ += ranks_.allreduce(std::exchange(added_, 0), Reduce::sum);
  ranks_.agree([&] { take_tickets(count, work); });
}

// A rank's first ticket is its own number. It asks for each later one before it starts on the one in hand, so
// the answer is waiting when it has finished. The counter's owner has no round trip to hide.
void TileDealer::take_tickets(std::int64_t count, const std::function<void(std::int64_t)>& work) {
  const bool asks_ahead = !ranks_.is_root();
  for (std::int64_t ticket = ranks_.rank(); ticket < count;) {
    if (asks_ahead) {
      counter_->request();
      ranks_.poll();  // Sends it now, where a library would wait for the next call.
    }
    try {
      work(ticket);
    } catch (...) {
      if (asks_ahead) counter_->collect();
      counter_->next(count);  // Takes all that are left, so that the others stop too.
      added_ += count + (asks_ahead ? 1 : 0);
      throw;
    }
    ticket = ranks_.size() + (asks_ahead ? counter_->collect() : counter_->next()) - start_;
    ++added_;
  }
}

void TileDealer::while_serving(const std::function<void()>& step) {
  if (server_) return server_->during(step);
  step();
}

}  // namespace wavebench::mpi
