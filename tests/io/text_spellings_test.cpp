// One series, written in many seeded ways, reads back as the same samples or is refused. A refusal's advice
// must then lead to those samples.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <numeric>
#include <random>

#include "core/wording.h"
#include "tests/io/read_text.h"

namespace wavebench {
namespace {

struct TimeSpelling {
  const char* pattern;  ///< For strftime.
  std::time_t step;
};

constexpr TimeSpelling time_spellings[] = {{"", 0},
                                           {"%Y-%m-%d", 86400},
                                           {"%m/%d/%Y", 86400},
                                           {"%d/%m/%y", 86400},
                                           {"%d.%m.%Y", 86400},
                                           {"%Y%m%d", 86400},
                                           {"%d-%b-%Y", 86400},
                                           {"%B %e, %Y", 86400},
                                           {"%Y-%m-%dT%H:%M:%SZ", 600},
                                           {"%Y-%m-%d %H:%M:%S.250-05:00", 3600},
                                           {"%m/%d/%Y %I:%M %p", 3600},
                                           {"%a %b %e %T %Y", 60},
                                           {"%T", 600}};

class Spelling {
 public:
  explicit Spelling(unsigned seed) : random_(seed) {
    const double size = pick<double>({3, 700, 90000});
    samples.resize(pick<std::size_t>({40, 60, 60, 60, 1100}));
    for (double& sample : samples)
      sample = std::round(size * (static_cast<double>(random_() % 20001) / 100 - 60)) / 100;
    if (time_.step == 600) samples.resize(40);  // Times of day can be sorted only within half a day.
    std::vector<std::size_t> order(samples.size());
    std::iota(order.begin(), order.end(), 0);
    const int direction = time_.step == 0 ? 0 : pick({0, 1, 2});
    if (direction == 1) std::ranges::reverse(order);
    if (direction == 2) std::ranges::shuffle(order, random_);

    const std::string ending = pick<std::string>({"\n", "\r\n"});
    text =
        pick<std::string>({"", "\ufeff", "# exported" + ending, "Monthly report" + ending + "\"\"" + ending});
    if (text.size() > 15 || pick({true, true, false})) text += row("Date", "Value") + ending;
    for (const std::size_t i : order) text += row(time_of(i), number(samples[i])) + ending;
  }

  /// The flags that an error may advise, as one who knows the file would choose among them.
  SignalOptions following(const std::string& advice, SignalOptions options) const {
    const auto advises = [&](const std::string& flag) { return advice.find(flag) != std::string::npos; };
    const char delimiter = time_.step == 0 ? no_delimiter : delimiter_;
    if (advises(mark_ == ',' ? "--decimal comma" : "--decimal point")) options.decimal = mark_;
    if (advises(delimiter == ','   ? "--delimiter comma"
                : delimiter == ' ' ? "--delimiter space"
                                   : "--delimiter none"))
      options.delimiter = delimiter;
    if (advises("--column")) options.column = time_.step == 0 ? "1" : "2";
    return options;
  }

  std::vector<double> samples;
  std::string text;

 private:
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string number(double sample) const {
    std::string digits = printed("%.2f", std::abs(sample));
    digits[digits.size() - 3] = mark_;
    for (auto at = std::ssize(digits) - 6; at > 0; at -= 3) digits.insert(at, thousands_);
    return (sample < 0 ? "-" : "") + unit_[0] + digits + unit_[1];
  }

  std::string time_of(std::size_t index) const {
    const std::time_t time = start_ + static_cast<std::time_t>(index) * time_.step;
    std::tm fields{};
    std::array<char, 64> written{};
    return {written.data(),
            std::strftime(written.data(), written.size(), time_.pattern, gmtime_r(&time, &fields))};
  }

  std::string row(const std::string& time, const std::string& value) const {
    const auto cell = [&](const std::string& content) {
      const bool needs_quotes = time_.step != 0 && content.find(delimiter_) != std::string::npos;
      return quotes_all_ || needs_quotes ? '"' + content + '"' : content;
    };
    return time_.step == 0 ? cell(value) : cell(time) + delimiter_ + cell(value);
  }

  std::mt19937 random_;
  TimeSpelling time_ = time_spellings[random_() % 5 == 0 ? 0 : random_() % std::size(time_spellings)];
  std::time_t start_ = static_cast<std::time_t>(random_() % 480000) * 3600;
  char delimiter_ = pick({',', ';', '\t', '|', ' '});
  char mark_ = pick({'.', ','});
  bool quotes_all_ = pick({false, false, true});
  std::string thousands_ = pick<std::string>({"", "", " ", "\u202f", "'", mark_ == '.' ? "," : "."});
  std::array<std::string, 2> unit_ =
      pick<std::array<std::string, 2>>({{}, {}, {}, {"$", ""}, {"", "%"}, {"", " €"}, {"", " mV"}});
};

TEST(TextSpellings, GiveTheSameSamplesOrAdviceThatDoes) {
  constexpr unsigned seeds = 600;
  unsigned refused = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Spelling spelling(seed);
    SignalOptions options;
    SignalFile signal;
    std::string advice;
    for (int attempt = 0; attempt < 3 && signal.samples.empty(); ++attempt) {
      advice = refusal([&] { signal = read_bytes(spelling.text, options); });
      options = spelling.following(advice, options);
      if (attempt == 1) ++refused;
    }
    const std::string notes = join(signal.notes, "|");
    EXPECT_TRUE(signal.samples == spelling.samples && notes.find("the times") == std::string::npos)
        << "seed " << seed << ": " << advice << notes << '\n'
        << spelling.text.substr(0, 150);
  }
  EXPECT_LT(refused, seeds / 10);
}

}  // namespace
}  // namespace wavebench
