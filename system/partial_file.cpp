#include "system/partial_file.h"

#include <filesystem>

#include "core/text.h"
#include "system/output_file.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

std::string before_extension(const fs::path& path, const std::string& mark) {
  return (path.parent_path() / (path.stem().string() + mark + path.extension().string())).string();
}

std::string move_aside(const std::string& path) {
  for (int number = 1;; ++number) {
    std::string numbered = before_extension(path, "-" + std::to_string(number));
    if (fs::exists(numbered)) continue;
    fs::rename(path, numbered);
    return numbered;
  }
}

}  // namespace

bool is_standard_output(const std::string& out) { return out == "-" || out == "/dev/stdout"; }

std::string partial_path(const std::string& out) {
  std::error_code absent;
  return is_standard_output(out) || fs::is_other(out, absent) ? out : before_extension(out, ".partial");
}

std::string save_partial(const std::string& out, std::string_view text, bool continues) {
  const std::string path = partial_path(out);
  try {
    OutputFile file(path);
    file.append(text);
    file.prepare();
    const bool displaces = path != out && !continues && fs::exists(path);
    const std::string older =
        displaces ? ", and an earlier partial file is now " + quote(move_aside(path)) : "";
    file.commit();
    return "the partial results are in " + quote(path) + older;
  } catch (const std::runtime_error& error) {
    return std::string("the partial results are not saved: ") + error.what();
  }
}

}  // namespace wavebench
