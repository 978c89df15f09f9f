// An engine that calls exit() with the status in QUIT_STATUS, from inside an OpenMP region. First it
// writes a megabyte to the file that QUIT_AFTER_FILLING names, if any.
#include <cstdlib>
#include <fstream>
#include <string>

#include "engines/engines.h"

namespace wavebench {
namespace {

std::unique_ptr<Engine> quit(const Plan& /*plan*/) {
  if (const char* path = std::getenv("QUIT_AFTER_FILLING"))
    std::ofstream(path) << std::string(1'000'000, ' ');
  const char* status = std::getenv("QUIT_STATUS");
#pragma omp parallel num_threads(1)
  std::exit(std::stoi(status != nullptr ? status : "1"));
  return nullptr;
}

[[maybe_unused]] const bool registered = register_engine({.name = "quit", .plan = quit});

}  // namespace
}  // namespace wavebench
