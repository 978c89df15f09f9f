// Which commit a result file measured, when it was recorded, and what to call it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/result_file.h"

namespace wavebench {

/// The value of the key that best names a commit, such as `commit`, `gitrev` or `GIT_COMMIT_HASH`, or "".
std::string commit_of(const Context& context);

/// Seven digits of a hash, with "+" for "-dirty". Any other text stays whole.
std::string short_commit(const std::string& commit);

/// The context's `date` as seconds since 1970. One without a time zone is taken as UTC.
std::optional<double> date_of(const Context& context);

/// The same for --by-date. Throws InputError, naming `path`, if there is none.
double required_date(const Context& context, const std::string& path);

/// Results get published, so each path keeps only as many of its folders as it takes to tell the files apart.
std::vector<std::string> short_file_names(const std::vector<std::string>& paths);

}  // namespace wavebench
