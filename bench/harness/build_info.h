// How this program was built. cmake/BuildInfo.cmake writes the definitions, and rewrites them when they
// change.
#pragma once

namespace wavebench::build_info {

/// Ends in "-dirty" if tracked files had changes, and is "unknown" outside a git checkout.
const char* commit();
const char* version();
const char* compiler();
const char* flags();
const char* build_type();
const char* benchmark_version();
const char* highway_version();

}  // namespace wavebench::build_info
