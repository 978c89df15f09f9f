// Asks a program what kind of benchmark binary it is. So a copy, a link or a wrapper script is launched as
// the original would be. The file's name counts only if the program gives no answer.
#pragma once

#include <filesystem>

namespace wavebench {

enum class BinaryKind {
  cpu,
  gpu,     ///< It takes --require-gpu.
  mpi,     ///< It goes behind an MPI launcher, and takes --ranks and --names-only.
  plain,   ///< Not built on our harness: presumably any project's Google Benchmark binary.
  command  ///< The wavebench command, which has no cases.
};

struct BinaryDescription {
  BinaryKind kind = BinaryKind::plain;
  /// Whether it would start again with pinned threads, unless its parent has pinned them.
  bool pins_threads = false;

  bool uses_our_harness() const { return kind <= BinaryKind::mpi; }
};

/// Runs the program once, without its cases. Throws InputError if the answer is of a later version.
BinaryDescription describe_binary(const std::filesystem::path& path);

/// Whether the file is a compiled program that links Google Benchmark or our harness. It runs nothing: a
/// build folder holds other programs too, and they could do anything when asked.
bool links_a_benchmark_library(const std::filesystem::path& path);

}  // namespace wavebench
