// Surveys in words. Host names are as the file has them, so whoever shows these must escape them.
#pragma once

#include <string>
#include <vector>

#include "results/result_file.h"

namespace wavebench {

/// A sentence for each slow link, rank or node that at least half of a survey's launches found, the slowest
/// first. What several surveys found is there once. Empty if all is well, or if the file has no survey.
std::vector<std::string> outlier_sentences(const ResultFile& results);

/// "rank 2 on n07". Where nodes share a host name, as simulated ones do, "rank 2 on vm (node 1)".
std::string rank_text(const Survey& survey, int rank);

/// "the link between rank 1 on n03 and rank 2 on n07", "rank 2 on n07" or "the node n07".
std::string culprit_text(const Survey& survey, const Outlier& outlier);

/// "latency is 51.0 us (usually 1.20 us)", and so on for each symptom.
std::string symptoms_text(const Survey& survey, const Outlier& outlier);

/// With its unit: "1.20 us", "11.5 GB/s".
std::string figure_text(SurveyMetric metric, double value);

/// What to say of Survey::unlisted, or "" if that is 0.
std::string unlisted_text(const Survey& survey);

/// For a terminal, and safe there: each survey's medians, its worst figures and its outliers.
std::string surveys_text(const ResultFile& results);

}  // namespace wavebench
