#pragma once

#include <cstdint>
#include <string>

namespace wavebench {

/// What the first call of next_seed() returns: WAVEBENCH_SEED, or else a random number that is new with each
/// process. Throws InputError if that variable is not a seed.
std::uint32_t first_seed();

/// The seed of a case's inputs. Each call gives another, so that the cases of a process share no input.
std::uint32_t next_seed();

/// The end of a failure's reason, which tells how to get the same inputs again. Calls count from 1.
std::string naming_call(std::int64_t call, std::uint32_t seed);

}  // namespace wavebench
