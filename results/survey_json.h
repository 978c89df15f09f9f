// A survey as an item of a result file's `surveys`.
#pragma once

#include "results/json_fields.h"
#include "results/survey.h"

namespace wavebench {

nlohmann::ordered_json survey_json(const Survey& survey);

/// Throws InputError unless every array has the length, and every rank the range, that the others imply.
Survey read_survey(const JsonFields& fields);

}  // namespace wavebench
