#include "bench/harness/seed.h"

#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

std::uint32_t choose_seed() {
  constexpr std::uint32_t largest = std::numeric_limits<std::uint32_t>::max();
  const char* text = std::getenv("WAVEBENCH_SEED");
  if (text == nullptr || *text == '\0') return std::random_device()();
  const double seed = parse_number(text).value_or(-1);
  if (!(seed >= 0 && seed <= largest) || seed != std::floor(seed)) {
    throw InputError("WAVEBENCH_SEED takes a whole number from 0 to " + std::to_string(largest) + ", not " +
                     quote(text));
  }
  return static_cast<std::uint32_t>(seed);
}

}  // namespace

std::uint32_t first_seed() {
  static const std::uint32_t seed = choose_seed();
  return seed;
}

std::uint32_t next_seed() {
  static std::uint32_t taken = 0;
  return first_seed() + taken++;
}

std::string naming_call(std::int64_t call, std::uint32_t seed) {
  return " (call " + std::to_string(call) + " with WAVEBENCH_SEED=" + std::to_string(seed) + ")";
}

}  // namespace wavebench
