#include "gpu/symbol_name.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

namespace wavebench::gpu {

// What is left of the demangled name without its parameters, and without all up to its last scope or space.
std::string plain_name(const std::string& symbol) {
  const std::string full =
      boost::algorithm::erase_all_copy(boost::core::demangle(symbol.c_str()), "(anonymous namespace)::");
  std::string name;
  int parentheses = 0;
  int brackets = 0;
  for (const char letter : full) {
    parentheses += letter == '(' ? 1 : 0;
    if (parentheses == 0) {
      brackets += (letter == '<' || letter == '[' ? 1 : 0) - (letter == '>' || letter == ']' ? 1 : 0);
      name += letter;
      if (brackets == 0 && (letter == ' ' || letter == ':')) name.clear();
    }
    parentheses -= letter == ')' ? 1 : 0;
  }
  return name;
}

}  // namespace wavebench::gpu
