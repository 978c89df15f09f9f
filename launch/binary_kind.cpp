#include "launch/binary_kind.h"

#include <link.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"
#include "system/child_process.h"

namespace wavebench {
namespace {

// An answer takes milliseconds.
constexpr double answer_seconds = 30;

/// For a program without --describe, such as those of version 0.1.0.
BinaryKind kind_by_help(const std::string& help, const std::string& file_name) {
  const auto says = [&](const char* text) { return help.find(text) != std::string::npos; };
  if (says("Usage: wavebench COMMAND")) return BinaryKind::command;
  if (says("--checkpoint") && says("--case")) {
    if (says("--names-only")) return BinaryKind::mpi;
    return says("--require-gpu") ? BinaryKind::gpu : BinaryKind::cpu;
  }
  if (says("--benchmark_list_tests")) return BinaryKind::plain;
  // It did not answer. Version 0.1.0 promised that a wrapper with a built-in name is launched as that binary.
  if (file_name.starts_with("bench_mpi")) return BinaryKind::mpi;
  if (file_name == "bench_gpu") return BinaryKind::gpu;
  return file_name == "bench_conv" ? BinaryKind::cpu : BinaryKind::plain;
}

}  // namespace

BinaryDescription describe_binary(const std::filesystem::path& path) {
  // Google Benchmark may ignore an unknown flag and run its cases, but always stops at --help. --names-only
  // keeps the bench_mpi of version 0.1.0 from starting MPI.
  const ProcessOutcome answer = run_process(
      {std::filesystem::absolute(path).string(), "--help", "--describe", "--names-only"}, answer_seconds);
  for (const std::string_view line : split(answer.output, '\n')) {
    nlohmann::json json = nlohmann::json::parse(line, nullptr, false);
    if (!json.contains("wavebench_program")) continue;
    if (json["wavebench_program"] != 1)
      throw InputError(quote(path.string()) +
                       " is of a later version of wavebench: use that version's command");
    return {json["kind"] == "mpi"   ? BinaryKind::mpi
            : json["kind"] == "gpu" ? BinaryKind::gpu
                                    : BinaryKind::cpu,
            json["pins_threads"] == true};
  }
  return {kind_by_help(answer.output, path.filename().string())};
}

// An ELF file's string tables name its symbols and the shared libraries that it needs. Of a static Google
// Benchmark, stripping leaves only constants, such as the names of its flags.
bool links_a_benchmark_library(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read_at = [&file](std::size_t offset, auto& part) {
    return file.seekg(static_cast<std::streamoff>(offset))
        .read(reinterpret_cast<char*>(&part), sizeof part)
        .good();
  };
  ElfW(Ehdr) header{};
  if (!read_at(0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return false;
  bool is_program = header.e_type == ET_EXEC;
  bool is_linked = false;
  ElfW(Shdr) section{};
  for (std::size_t i = 0; i < header.e_shnum && read_at(header.e_shoff + i * sizeof section, section); ++i) {
    const bool has_names = section.sh_type == SHT_STRTAB || section.sh_flags == SHF_ALLOC;
    std::size_t left = has_names ? section.sh_size : 0;
    file.seekg(static_cast<std::streamoff>(section.sh_offset));
    for (std::string name; left > 0 && std::getline(file, name, '\0');
         left -= std::min(left, name.size() + 1)) {
      is_program = is_program || name.starts_with("__libc_start_main");
      is_linked = is_linked || name.starts_with("_ZN9benchmark") || name.ends_with("benchmark_list_tests") ||
                  name.starts_with("libwavebench_");
    }
  }
  return is_program && is_linked;
}

}  // namespace wavebench
