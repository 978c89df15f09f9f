// What an engine must leave alone: the signal, the masks, and after it has returned, the output.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "core/mask_bank.h"
#include "core/text.h"

namespace wavebench {

inline constexpr const char* late_work =
    "work went on after the call returned, and changed the output: wait for every thread and stream first";

/// How long a wrong output is watched, to see whether it was only unfinished.
inline constexpr std::chrono::milliseconds late_work_patience(10);

/// A bank with taps of its own. Copies of a bank share theirs.
inline MaskBank private_copy(const MaskBank& bank) { return bank.slice(0, bank.size()); }

/// Says how the signal that an engine was `given` differs from the `original`, if it does.
template <Real T>
std::optional<std::string> modified_signal(std::span<const T> original, std::span<const T> given) {
  const auto [was, is] = std::ranges::mismatch(original, given);
  if (was == original.end()) return std::nullopt;
  return "the input was modified: sample " + std::to_string(was - original.begin()) + " of the signal was " +
         format_number(*was) + " and is " + format_number(*is);
}

inline std::optional<std::string> modified_masks(const MaskBank& original, const MaskBank& given) {
  if (std::ranges::equal(original.values(), given.values())) return std::nullopt;
  return "the input was modified: the plan's masks have other taps than they were given";
}

}  // namespace wavebench
