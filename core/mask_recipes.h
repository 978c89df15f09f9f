// From a wavelet and scales to a bank. docs/transform.md defines each recipe.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/mask_bank.h"
#include "core/scales.h"
#include "core/wavelet.h"

namespace wavebench {

enum class Recipe { table, exact, pywt };
enum class Norm { none, sqrt, scale };

std::string_view to_string(Recipe recipe);
std::string_view to_string(Norm norm);
Recipe parse_recipe(std::string_view text);
Norm parse_norm(std::string_view text);

inline constexpr int default_table_bits = 12;

struct MaskSpec {
  Recipe recipe = Recipe::pywt;
  Wavelet wavelet{};
  std::vector<Scale> scales{};
  Norm norm = Norm::none;           ///< `table` and `exact`.
  std::optional<double> extent{};   ///< `exact`: scales to each side, in place of the wavelet's own extent.
  std::optional<int> table_bits{};  ///< `pywt`: log2 of the table's size, in place of 12.
  double jitter = 0;                ///< `exact`: the most that a tap's sampling position moves, in samples.
  double dither = 0;                ///< The most noise added to a tap, after the norm.
  std::uint64_t seed = 0;           ///< Of jitter and dither.
  /// `pywt`: what the table and its grid are rounded to, in place of f64. PyWavelets uses that of its data.
  std::optional<Precision> table_precision{};
};

/// The most taps that a recipe makes for one mask and for a bank: a mistyped scale must not exhaust the
/// memory.
inline constexpr std::int64_t max_recipe_mask_taps = std::int64_t{1} << 25;
inline constexpr std::int64_t max_recipe_bank_taps = std::int64_t{1} << 28;

/// Throws InputError if a bank of so many taps is past that limit.
void check_bank_taps(std::int64_t taps);

/// The length of each mask. Checks the whole specification without making a tap, and throws InputError for an
/// impossible scale or an option that the recipe does not have.
std::vector<std::int64_t> mask_lengths(const MaskSpec& spec);

MaskBank make_bank(const MaskSpec& spec);

/// Masks of seeded standard normal taps. Unlike a wavelet's, their ends are not small, so they show edge
/// faults.
MaskBank random_bank(const std::vector<std::int64_t>& lengths, bool is_complex, std::uint64_t seed);

}  // namespace wavebench
