#pragma once

#include <string>

namespace wavebench {

/// Makes strict JSON of what Google Benchmark writes, moving no byte. A bare NaN or Infinity becomes an empty
/// string. In a string, a control character becomes a space, and a stray backslash a slash. Throws InputError
/// for nesting that no result file has, before anything can recurse through it.
void make_strict_json(std::string& text);

}  // namespace wavebench
