// The wavebench command with more engines: two that are wrong, one that cannot run, three that end the
// process, one that hangs, one that finds no room for its threads, and two that share a device which the
// first of them ruins.
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "cli/commands.h"
#include "core/error.h"
#include "tests/validate/faulty_engine.h"

int main(int argc, char** argv) {
  using namespace wavebench;
  register_engine(faulty_engine(Fault::one_nan));
  register_engine(tiled_engine({.size = 32, .short_right = 1, .stand_in = std::nan("")}));
  register_engine({.name = "absent", .plan = [](const Plan&) -> std::unique_ptr<Engine> {
                     throw Unavailable("no such device");
                   }});
  const auto sound = faulty_engine(Fault::none).plan;
  // SIGKILL leaves no core file, and no sanitizer can catch it.
  const auto crash = [] { static_cast<void>(std::raise(SIGKILL)); };
  register_engine({.name = "crash", .plan = [=](const Plan& plan) {
                     if (plan.precision == Precision::f64 && plan.samples == 33) crash();
                     return sound(plan);
                   }});
  register_engine({.name = "quit", .plan = [](const Plan&) -> std::unique_ptr<Engine> { std::_Exit(0); }});
  register_engine({.name = "unlisted", .plan = sound, .variants = [=](const EngineOptions& options) {
                     if (options.threads == 5) crash();
                     return std::vector<std::string>{};
                   }});
  register_engine({.name = "hang", .plan = [=](const Plan& plan) {
                     while (plan.precision == Precision::f64 && plan.samples == 31) pause();
                     return sound(plan);
                   }});
  register_engine({.name = "starved", .plan = [=](const Plan& plan) {
                     if (plan.options.threads == 7)
                       throw std::system_error(
                           std::make_error_code(std::errc::resource_unavailable_try_again));
                     return sound(plan);
                   }});
  bool is_ruined = false;
  for (const bool ruins : {true, false}) {
    const auto plan_on_device = [&, ruins](const Plan& plan) {
      is_ruined = is_ruined || (ruins && plan.samples == 33);
      if (is_ruined) throw Error("an illegal memory access was encountered");
      return sound(plan);
    };
    register_engine({.name = ruins ? "ruin" : "bystander", .plan = plan_on_device, .uses_gpu = true});
  }
  return wavebench_main(argc, argv);
}
