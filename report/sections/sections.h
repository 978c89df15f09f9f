// The parts of a report. A section that its run has nothing for has only empty blocks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compare/history.h"
#include "report/contests.h"

namespace wavebench::page {

using Contests = std::span<const Contest>;
using Validations = std::span<const Validation>;

using Curve = std::map<double, Range>;

inline Series to_series(const std::string& name, int style, const Curve& curve) {
  Series series{name, style};
  for (const auto& [x, time] : curve) series.points.push_back({x, time});
  return series;
}

// check_sections.cpp: whether the results can be believed, and what they leave out.
Answer validation_answer(const Run& run, Validations validations);
Answer skips_answer(const Run& run, Validations validations);
Section failures_section(const Run& run, Validations validations);
Section skips_section(const Run& run, Validations validations);
Section host_checks_section(const Run& run);
Section conformance_section(Validations validations);
Section findings_section(const Run& run, Validations validations);

// acceptance_sections.cpp
/// Gives the document its verdict, and the criteria in place of its answers.
void lead_with_verdict(Document& document, const Acceptance& acceptance);
Section limits_section(const LimitCheck& check);

// winner_sections.cpp
std::vector<Answer> speed_answers(const Run& run, Contests contests);
Section winners_section(Contests contests);

// engine_sections.cpp
Section engines_section(const Run& run, Contests contests, EngineStyles& styles);
Section accuracy_section(Contests contests, EngineStyles& styles);

// sweep_section.cpp
Section sweep_section(const Run& run, EngineStyles& styles);

// cpu_roofline_section.cpp
Section cpu_roofline_section(const Run& run);

// gpu_section.cpp
Section gpu_section(const Run& run, EngineStyles& styles);

// tuning_section.cpp
Section tuning_section(const Run& run);

// roofline_section.cpp
Section roofline_section(const Run& run, EngineStyles& styles);

// kernels_section.cpp
Section kernels_section(const Run& run);

// mpi_sections.cpp
Section messages_section(const Run& run);
Section contention_section(const Run& run);
Section distributed_section(const Run& run);

// links_section.cpp
/// One, if the run has a survey.
std::vector<Answer> links_answers(const Run& run);
Section links_section(const Run& run);

// comparison_section.cpp
Answer comparison_answer(const Comparison& comparison, const Source& base, const Run& run);
std::vector<Note> difference_warnings(const Comparison& comparison, const Source& base, const Source& next);
Section comparison_section(const Comparison& comparison, const Source& base, const Source& next,
                           const Run& run);

// trend_section.cpp
Section trend_section(std::span<const Source> sources, const History& history, EngineStyles& styles);

// history_answer.cpp
/// From this many files on, the noise between them is known, which a comparison of two cannot see.
constexpr std::size_t files_for_noise = 5;
/// Whether it got worse, over all the files. `pairwise` is the answer of `comparison`, for the last two.
Answer history_answer(const History& history, const Comparison& comparison, Answer pairwise, const Run& run);

// case_sections.cpp: what needs no knowledge of our engines.
/// Blank if there is no finite value.
Cell figure_cell(std::optional<double> value, const Format& format);
/// Keeps the first column in any case.
void drop_empty_columns(Table& table);
/// The range of the samples over their median. After a stall, the slowest over the fastest.
Cell spread_cell(const Case& item);
Section other_cases_section(const Run& run);
Section all_cases_section(const Run& run);
Section job_section(const Run& run);
Section context_section(std::span<const Source> sources);

}  // namespace wavebench::page
