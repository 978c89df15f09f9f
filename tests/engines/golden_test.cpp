// Transforms of a real signal, as PyWavelets and NumPy give them: see tests/data/golden/README.md.
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/mask_recipes.h"
#include "core/signal.h"
#include "core/text.h"
#include "tests/engines/engine_parameters.h"
#include "tests/io/whole_npy.h"
#include "validate/accuracy_rule.h"
#include "validate/conformance.h"

namespace wavebench {
namespace {

const std::string golden_folder = "tests/data/golden/";

std::vector<double> nino3() {
  std::ifstream file("examples/nino3.csv");
  std::string line;
  std::getline(file, line);
  std::vector<double> samples;
  while (std::getline(file, line)) samples.push_back(parse_number(trim(split(line, ',').at(1))).value());
  return samples;
}

MaskBank bank_of(const nlohmann::json& golden_case) {
  MaskSpec spec{.recipe = parse_recipe(golden_case.at("masks").get<std::string>()),
                .wavelet = Wavelet(golden_case.at("wavelet").get<std::string>())};
  for (const double scale : golden_case.at("scales")) spec.scales.push_back({scale});
  return make_bank(spec);
}

/// In f64 the golden values' own errors dominate, so the limit is a share of the row's largest value.
RowLimits f64_limits(std::span<const double> row) {
  double largest = 0;
  for (const double value : row) largest = std::max(largest, std::abs(value));
  return {1e-10 * largest, 1e-10 * largest};
}

template <Real T>
CheckResult compare(Engine& engine, const std::vector<double>& signal, const NpyArray& golden) {
  const MaskBank& bank = engine.plan().bank;
  std::vector<T> output(golden.values.size(), std::numeric_limits<T>::quiet_NaN());
  engine.run(checked_signal<T>(signal), output);

  const AccuracyRule rule(signal, false);
  const std::size_t row_values = signal.size() * bank.components();
  std::vector<RowErrors> rows;
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    const auto expected = std::span(golden.values).subspan(mask * row_values, row_values);
    const RowLimits limits =
        std::same_as<T, float> ? rule.limits(bank, mask, Precision::f32) : f64_limits(expected);
    rows.emplace_back(limits, mask, bank.components()).add(0, expected, &output[mask * row_values]);
  }
  return RowErrors::verdict(rows);
}

class Golden : public testing::TestWithParam<EngineParameter> {};

TEST_P(Golden, EveryCaseMatches) {
  const EngineParameter& parameter = GetParam();
  const std::vector<double> signal = nino3();
  const auto cases = nlohmann::json::parse(std::ifstream(golden_folder + "cases.json"));
  ASSERT_FALSE(cases.empty());
  std::string skip;
  for (const nlohmann::json& golden_case : cases) {
    const std::string file = golden_case.at("file");
    const NpyArray golden = read_npy(golden_folder + file);
    Plan plan{bank_of(golden_case), std::ssize(signal), parameter.precision, parameter.options};
    ASSERT_EQ(golden.shape, (std::vector<std::int64_t>{plan.bank.size(), plan.samples})) << file;
    ASSERT_EQ(golden.is_complex, plan.bank.is_complex()) << file;

    for (const std::string& variant : variants_of(*parameter.engine, parameter.options)) {
      plan.options.variant = variant;
      try {
        const auto engine = parameter.engine->plan(plan);
        const CheckResult result =
            with_precision(plan.precision, [&]<Real T>(T) { return compare<T>(*engine, signal, golden); });
        EXPECT_TRUE(result.passed()) << file << " " << variant << ": " << describe(result);
      } catch (const Unavailable& reason) {
        skip = file + ": " + reason.what();
        EXPECT_TRUE(is_accepted_skip(parameter, reason.what())) << skip;
      }
    }
  }
  if (!skip.empty() && !HasFailure()) GTEST_SKIP() << skip;
}

INSTANTIATE_TEST_SUITE_P(, Golden, testing::ValuesIn(engine_parameters()));

}  // namespace
}  // namespace wavebench
