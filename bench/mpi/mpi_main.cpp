// main() of bench_mpi.
#include <algorithm>
#include <filesystem>
#include <iostream>

#include "bench/harness/program.h"
#include "bench/mpi/mpi_cases.h"
#include "bench/mpi/stages.h"
#include "flags/engine_flags.h"
#include "flags/number_lists.h"
#include "mpi/checks/probes.h"
#include "mpi/job.h"
#include "mpi/job_record.h"
#include "mpi/placement.h"

namespace wavebench {
namespace {

using mpi::Communicator;

class MpiProgram : public BenchmarkProgram {
 public:
  explicit MpiProgram(Communicator world) : world_(std::move(world)) {}

  std::string description() const override {
    return "Times MPI primitives and the distributed transform, and checks their data. Start it with mpiexec";
  }

  void declare_flags(CommandLine& line) override {
    line.option("--ranks", "R", ranks_, "Fails unless the job has R ranks");
    const auto set_bytes = [this](const std::string& text) { bytes_ = read_message_sizes(text); };
    line.option_with("--bytes", "B,...", set_bytes, "The sizes of messages, such as 8,1024; 8:4M doubles");
    add_device_flag(line, gpu_);
    line.flag("--names-only", names_only_, "With --benchmark_list_tests and no launcher: lists for R ranks");
    line.option("--patience", "SECONDS", patience_,
                "Ends the job if a rank makes no progress for so long, and tells 'wavebench run' which");
  }

  std::vector<Case> cases(Suite) override {
    if (ranks_.value_or(1) < 1) throw InputError("--ranks must be at least 1");
    if (!names_only_) require_ranks();
    RankCases all(world_, ranks_.value_or(world_.size()), bytes_);
    add_transfer_cases(all, gpu_.device);
    add_collective_cases(all);
    add_overhead_cases(all);
    add_spawn_case(all, worker_command());
    add_shared_array_cases(all);
    add_shared_latency_cases(all);
    add_counter_cases(all);
    add_lock_cases(all);
    add_transform_cases(all);
    add_link_cases(all);  // Last, so that no checkpoint has to hold a large survey.
    return all.take();
  }

  void describe(Context& context) override {
    if (patience_.value_or(1) <= 0) throw InputError("--patience must be above 0 seconds");
    if (patience_) watchdog_.emplace(world_.rank(), mpi::Watchdog::Options{.patience_seconds = *patience_});
    enter_stage("the description of the job");
    require_ranks();
    context["ranks"] = world_.size();
    context["nodes"] = count_nodes(world_);
    context["mpi_library"] = mpi::library_version();
    for (const auto& [name, value] : record_job(world_).fields()) context[name] = value;
  }

  std::vector<PlatformFinding> findings() override {
    enter_stage("the probes of the platform");
    std::vector<PlatformFinding> found;
    for (mpi::Finding& item : probe_platform(world_, worker_command())) {
      found.push_back({std::move(item.name), std::move(item.detail)});
    }
    return found;
  }

  bool pins_threads() const override { return false; }
  bool reports() const override { return world_.is_root(); }
  bool may_shuffle() const override { return world_.size() == 1; }
  void together(const std::function<void()>& step) override {
    enter_stage("the saving of results");
    world_.agree([&] {
      step();
      note_progress("the wait between cases", 1);
    });
  }

 private:
  static std::vector<std::string> worker_command() {
    return {std::filesystem::read_symlink("/proc/self/exe").string()};
  }

  void require_ranks() const {
    if (ranks_) mpi::require_ranks(world_, *ranks_);
  }

  Communicator world_;
  std::optional<int> ranks_;
  RankCases::Sizes bytes_;
  EngineOptions gpu_;
  bool names_only_ = false;
  std::optional<double> patience_;
  std::optional<mpi::Watchdog> watchdog_;
};

int run_rank(const Communicator& world, int argc, char** argv) {
  if (answer_spawn_probe(world)) return exit_ok;
  // Every rank meets the same usage errors, and one report of each is enough.
  if (!world.is_root()) {
    std::cout.setstate(std::ios::failbit);
    std::cerr.setstate(std::ios::failbit);
  }
  MpiProgram program(world);
  const int status = benchmark_main(argc, argv, program);
  if (world.is_root()) return status;
  std::cout.clear();
  std::cerr.clear();
  return exit_ok;
}

}  // namespace
}  // namespace wavebench

int main(int argc, char** argv) {
  using namespace wavebench;
  const bool needs_no_job = std::any_of(argv, argv + argc, [](std::string_view word) {
    return word == "--names-only" || word == "--describe";
  });
  return run_program("bench_mpi", [&] {
    if (needs_no_job) return run_rank(Communicator(), argc, argv);
    return mpi::run_job([&](const Communicator& world) { return run_rank(world, argc, argv); },
                        mpi::Start::always);
  });
}
