// A warp runs as far as the block's next barrier before another warp starts, and within it a thread runs
// until it has to wait. That is the most skew that CUDA allows, so a missing barrier shows in one order or
// another.
#include "gpu/host/grid_runner.h"

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <deque>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/error.h"
#include "gpu/host/fiber.h"
#include "gpu/host/kernel_calls.h"
#include "gpu/host/module_map.h"
#include "gpu/host/running_grid.h"

namespace wavebench::gpu::host {

// Kernels know these as threadIdx and its kin, and as constants.
constinit thread_local Extent thread_index __asm__("wavebench_thread_index"){};
constinit thread_local Extent block_index __asm__("wavebench_block_index"){};
constinit thread_local Extent block_extent __asm__("wavebench_block_extent"){};
constinit thread_local Extent grid_extent __asm__("wavebench_grid_extent"){};

namespace {

using std::to_string;

/// Where a thread has stopped.
struct Stop {
  enum class Kind { start, exit, block_barrier, warp_barrier, shuffle, match, active_lanes };
  Kind kind = Kind::exit;
  int line = 0;
  unsigned mask = 0;

  bool waits_for_warp() const { return kind >= Kind::warp_barrier; }
  /// Lanes meet by their mask, even on different lines.
  bool meets(const Stop& other) const {
    return kind == other.kind && mask == other.mask && (mask != 0 || line == other.line);
  }
};

std::string describe(Stop stop) {
  if (stop.kind == Stop::Kind::exit) return "has returned";
  const char* what = stop.kind == Stop::Kind::block_barrier  ? "block barrier"
                     : stop.kind == Stop::Kind::warp_barrier ? "warp barrier"
                     : stop.kind == Stop::Kind::shuffle      ? "warp shuffle"
                                                             : "warp vote";
  return std::string("is at the ") + what + " on line " + to_string(stop.line);
}

std::uint64_t volume(const Extent& extent) { return std::uint64_t{extent[0]} * extent[1] * extent[2]; }

class GridRunner;
constinit thread_local GridRunner* runner = nullptr;

class GridRunner {
 public:
  GridRunner(const Launch& launch, std::span<const std::byte> arguments, Order order, std::uint64_t seed)
      : launch_(launch),
        module_(ModuleMap::holding(launch.kernel)),
        arguments_(arguments),
        order_(order),
        random_(static_cast<std::minstd_rand::result_type>(seed)),
        threads_(volume(launch.block)),
        warps_(turns(divide_up(std::ssize(threads_), warp_threads))),
        lanes_(turns(std::min<std::int64_t>(std::ssize(threads_), warp_threads))),
        built_in_shared_(
            module_ == nullptr ? static_cast<std::int64_t>(launch.shared_bytes + 2 * HostMemory::margin) : 0),
        checker_(*memory_, launch, own_regions()) {
    thread_local std::deque<Fiber> fibers;
    while (fibers.size() < threads_.size()) fibers.emplace_back(run_thread, static_cast<int>(fibers.size()));
    for (std::size_t i = 0; i < threads_.size(); ++i) {
      threads_[i].fiber = &fibers[i];
      threads_[i].index = place_of(i, launch.block);
    }
    runner = this;
  }

  std::string run(const std::string& name) {
    block_extent = launch_.block;
    grid_extent = launch_.grid;
    const std::string kernel = "kernel " + name + ", block ";
    for (const std::uint64_t block : turns(static_cast<std::int64_t>(volume(launch_.grid)))) {
      run_block(block);
      if (!fault_.empty()) throw Error(kernel + place_name(block, launch_.grid) + ": " + fault_);
    }
    return checker_.undefined().empty() ? "" : kernel + checker_.undefined();
  }

  AccessChecker& checker() { return checker_; }
  int lane() const { return static_cast<int>(running_ % warp_threads); }
  DynamicShared dynamic_shared() {
    return {module_ == nullptr ? built_in_shared_.data() + HostMemory::margin : module_->dynamic_shared(),
            static_cast<int>(launch_.shared_bytes)};
  }
  BlockVotes votes() const { return votes_; }
  /// What a lane gave to the warp call that has just ended.
  std::uint64_t given_by(int lane) const { return given_[lane]; }

  /// Returns the lanes that a warp call brought together.
  unsigned wait(Stop stop, std::uint64_t value) {
    Thread& thread = threads_[running_];
    thread.stop = stop;
    thread.value = value;
    thread.fiber->suspend();
    if (!fault_.empty()) abandon();
    return thread.group;
  }

  void note_fault(const std::string& what) { fault_ = "thread " + thread_name(running_) + " " + what; }
  [[noreturn]] void abandon() { std::longjmp(threads_[running_].start, 1); }

 private:
  struct Thread {
    Fiber* fiber = nullptr;
    Extent index{};
    Stop stop;
    std::uint64_t value = 0;
    unsigned group = 0;
    std::jmp_buf start{};
  };

  static void run_thread() {
    if (setjmp(runner->threads_[runner->running_].start) == 0) runner->launch_.run(runner->arguments_.data());
    runner->threads_[runner->running_].stop = {};
  }

  std::vector<Region> own_regions() {
    std::vector<Region> regions = module_ == nullptr ? std::vector<Region>{} : module_->shared_variables();
    regions.insert(regions.begin(),
                   {Region::Kind::shared, reinterpret_cast<std::uintptr_t>(dynamic_shared().data),
                    launch_.shared_bytes, "dynamic shared memory"});
    const auto add = [&](Region::Kind kind, const void* data, std::size_t bytes, const char* name) {
      regions.push_back({kind, reinterpret_cast<std::uintptr_t>(data), bytes, name});
    };
    add(Region::Kind::read_only, arguments_.data(), arguments_.size(), "the kernel's arguments");
    for (const Extent* place : {&thread_index, &block_index, &block_extent, &grid_extent}) {
      add(Region::Kind::read_only, place, sizeof *place, "threadIdx or its kin");
    }
    for (const auto& [name, data, bytes] : launch_.arrays) add(Region::Kind::device, data, bytes, name);
    return regions;
  }

  std::vector<std::uint64_t> turns(std::int64_t count) {
    std::vector<std::uint64_t> turns(static_cast<std::size_t>(count));
    std::iota(turns.begin(), turns.end(), 0U);
    if (order_ == Order::reverse) std::ranges::reverse(turns);
    reshuffle(turns);
    return turns;
  }

  void reshuffle(std::vector<std::uint64_t>& turns) {
    if (order_ == Order::shuffled) std::ranges::shuffle(turns, random_);
  }

  /// CUDA does not wait for a thread that has returned. The built-in kernels must not rely on that.
  bool is_awaited(const Thread& thread) const {
    return thread.stop.kind != Stop::Kind::exit || module_ == nullptr;
  }

  void run_block(std::uint64_t block) {
    block_index = place_of(block, launch_.grid);
    checker_.start_block(block);
    for (Thread& thread : threads_) thread.stop.kind = Stop::Kind::start;
    do {
      reshuffle(warps_);
      reshuffle(lanes_);
      for (const std::uint64_t warp : warps_) run_warp(warp * warp_threads);
    } while (fault_.empty() && pass_block_barrier());
    if (fault_.empty()) return;
    for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
      if (threads_[thread].stop.kind > Stop::Kind::exit) resume(thread);
    }
  }

  /// Returns false if every thread has returned, or they do not all wait at one barrier.
  bool pass_block_barrier() {
    const auto first = std::ranges::find(threads_, Stop::Kind::block_barrier,
                                         [](const Thread& thread) { return thread.stop.kind; });
    if (first == threads_.end()) return false;
    votes_ = {};
    for (const Thread& thread : threads_) {
      if (!is_awaited(thread)) continue;
      if (!thread.stop.meets(first->stop)) return note_divergence(*first, thread);
      ++votes_.threads;
      votes_.in_favour += static_cast<int>(thread.value);
    }
    checker_.pass_block_barrier();
    return true;
  }

  void run_warp(std::size_t first) {
    const std::span warp =
        std::span(threads_).subspan(first, std::min(lanes_.size(), threads_.size() - first));
    checker_.start_warp();
    unsigned ready =
        lanes_where(warp, [](const Thread& thread) { return thread.stop.kind != Stop::Kind::exit; });
    for (; ready != 0 && fault_.empty(); ready = fault_.empty() ? complete_warp_calls(warp) : 0) {
      for (const std::uint64_t lane : lanes_) {
        if ((ready >> lane & 1) != 0 && fault_.empty()) resume(first + lane);
      }
    }
  }

  template <class Test>
  static unsigned lanes_where(std::span<const Thread> warp, const Test& test) {
    unsigned lanes = 0;
    for (std::size_t lane = 0; lane < warp.size(); ++lane) lanes |= (test(warp[lane]) ? 1U : 0U) << lane;
    return lanes;
  }

  /// Ends each call that all its lanes have come to, and returns those lanes. Lanes that ask which are active
  /// go on last, so that as many as possible have gathered.
  unsigned complete_warp_calls(std::span<Thread> warp) {
    const unsigned waiting =
        lanes_where(warp, [](const Thread& thread) { return thread.stop.waits_for_warp(); });
    if (waiting == 0) return 0;
    const unsigned awaited = lanes_where(warp, [&](const Thread& thread) { return is_awaited(thread); });
    const auto group_of = [&](const Stop& stop) {
      return lanes_where(warp, [&](const Thread& thread) { return thread.stop.meets(stop); });
    };
    unsigned complete = 0;
    unsigned asking = 0;
    for (unsigned rest = waiting, group = 0; rest != 0; rest &= ~group) {
      const Stop& stop = warp[std::countr_zero(rest)].stop;
      group = group_of(stop);
      if (stop.kind == Stop::Kind::active_lanes) asking = group;
      if (group == (stop.mask & awaited)) complete |= release(warp, group);
    }
    if (complete != 0 || asking != 0) return complete != 0 ? complete : release(warp, asking);

    const Thread& stuck = warp[std::countr_zero(waiting)];
    const unsigned group = group_of(stuck.stop);
    if (const unsigned strangers = group & ~stuck.stop.mask; strangers != 0) {
      running_ = static_cast<std::size_t>(&warp[std::countr_zero(strangers)] - threads_.data());
      note_fault(describe(threads_[running_].stop) + ", whose mask leaves it out");
    } else {
      note_divergence(stuck, warp[std::countr_zero(stuck.stop.mask & awaited & ~group)]);
    }
    return 0;
  }

  unsigned release(std::span<Thread> warp, unsigned group) {
    if (warp[std::countr_zero(group)].stop.kind == Stop::Kind::warp_barrier) checker_.pass_warp_barrier();
    for (unsigned rest = group; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      warp[lane].group = group;
      given_[lane] = warp[lane].value;
    }
    return group;
  }

  void resume(std::size_t number) {
    Thread& thread = threads_[number];
    running_ = number;
    thread_index = thread.index;
    checker_.resume_thread(static_cast<unsigned>(number), thread.fiber->stack().bottom,
                           thread.fiber->stack().bytes);
    thread.fiber->resume();
    if (fault_.empty() && !checker_.suspend_thread()) note_fault(checker_.fault());
  }

  std::string thread_name(std::size_t number) const { return place_name(number, launch_.block); }

  bool note_divergence(const Thread& one, const Thread& other) {
    const auto whereabouts = [&](const Thread& thread) {
      return "thread " + thread_name(static_cast<std::size_t>(&thread - threads_.data())) + " " +
             describe(thread.stop);
    };
    fault_ = "divergent barrier: " + whereabouts(one) + ", and " + whereabouts(other);
    return false;
  }

  HostMemory::Lock memory_;
  const Launch& launch_;
  const ModuleMap* module_;  ///< Null for a built-in kernel.
  std::span<const std::byte> arguments_;
  Order order_;
  std::minstd_rand random_;
  std::vector<Thread> threads_;
  std::vector<std::uint64_t> warps_;
  std::vector<std::uint64_t> lanes_;
  Buffer<std::byte> built_in_shared_;
  AccessChecker checker_;
  RunningChecker running_checker_{checker_};
  std::size_t running_ = 0;
  BlockVotes votes_;
  std::array<std::uint64_t, warp_threads> given_{};
  std::string fault_;
};

}  // namespace

std::string run_grid(const Launch& launch, const std::string& name, std::span<const std::byte> arguments,
                     Order order, std::uint64_t seed) {
  return GridRunner(launch, arguments, order, seed).run(name);
}

BlockVotes block_barrier(int line, bool vote) {
  runner->wait({Stop::Kind::block_barrier, line}, vote ? 1 : 0);
  return runner->votes();
}

void warp_barrier(int line, unsigned mask) { runner->wait({Stop::Kind::warp_barrier, line, mask}, 0); }

std::uint64_t warp_shuffle(int line, unsigned mask, std::uint64_t bits, int source) {
  if ((runner->wait({Stop::Kind::shuffle, line, mask}, bits) >> source & 1) != 0)
    return runner->given_by(source);
  if (runner->checker().undefined().empty()) {
    runner->checker().note_undefined("took a value from lane " + to_string(source) +
                                     ", which was no part of the shuffle on line " + to_string(line));
  }
  return ~std::uint64_t{0};
}

WarpMatch warp_match(int line, unsigned mask, std::uint64_t bits) {
  WarpMatch match{.all = runner->wait({Stop::Kind::match, line, mask}, bits)};
  for (int lane = 0; lane < warp_threads; ++lane)
    match.same |= (runner->given_by(lane) == bits ? 1U : 0U) << lane;
  match.same &= match.all;
  return match;
}

unsigned active_lanes(int line) { return runner->wait({Stop::Kind::active_lanes, line}, 0); }
int own_lane() { return runner->lane(); }
DynamicShared dynamic_shared() { return runner->dynamic_shared(); }

void fail_access() {
  runner->note_fault(runner->checker().fault());
  runner->abandon();
}

void fail_overrun(const char* memory, std::int64_t index, std::int64_t size) {
  runner->note_fault(std::string("overran ") + memory + " memory: element " + to_string(index) + " of " +
                     to_string(size));
  runner->abandon();
}

void fail_alignment(std::size_t alignment, const void* site) {
  runner->note_fault("used an address that is not aligned to " + to_string(alignment) + " bytes" +
                     at_source_line(site));
  runner->abandon();
}

void fail_alignment(std::size_t alignment) { fail_alignment(alignment, nullptr); }

void fail_trap() {
  runner->note_fault("called __trap" + at_source_line(__builtin_return_address(0)));
  runner->abandon();
}

}  // namespace wavebench::gpu::host
