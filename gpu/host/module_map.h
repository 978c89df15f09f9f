// What the host layer knows of a user's CUDA files: where their kernels, variables and source lines are.
// cmake/link-host-module lays a module out, and writes the text that is read here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gpu/host/module.h"
#include "gpu/host/region.h"

namespace wavebench::gpu::host {

class ModuleMap {
 public:
  explicit ModuleMap(const Module& module);

  /// The loaded module whose code includes that address, or null. The caller holds a HostMemory::Lock.
  static const ModuleMap* holding(const void* code);

  /// Such as "convolve<float>".
  std::string function_name(const void* function) const;
  /// "file.cu:12" for the call that returns to that address, or nothing.
  std::string source_line(const void* return_address) const;

  /// The variables at namespace scope.
  std::vector<Region> variables() const;
  /// The calling thread's copies of the __shared__ variables.
  std::vector<Region> shared_variables() const;
  std::byte* dynamic_shared() const { return module_.dynamic_shared(); }

 private:
  /// Its offset is from the start of its section.
  struct Symbol {
    std::string name;
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  /// The symbols as regions, given the address of the one named `anchor`, which is left out.
  static std::vector<Region> regions(const std::vector<Symbol>& symbols, Region::Kind kind,
                                     const std::string& anchor, const void* address);
  std::size_t code_offset(const void* code) const;

  Module module_;
  std::vector<Symbol> functions_, variables_, shared_;
  std::map<std::size_t, std::string> lines_;
  std::size_t code_anchor_ = 0;
  std::size_t code_bytes_ = 0;
};

/// " at file.cu:12" for the call that returns to that address, or nothing if no module knows.
std::string at_source_line(const void* return_address);

}  // namespace wavebench::gpu::host
