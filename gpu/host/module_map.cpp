#include "gpu/host/module_map.h"

#include <algorithm>
#include <deque>
#include <sstream>

#include "gpu/host/host_memory.h"
#include "gpu/symbol_name.h"

namespace wavebench::gpu::host {
namespace {

std::deque<ModuleMap>& loaded_modules() {
  static auto* const modules = new std::deque<ModuleMap>;  // Outlives the modules' static objects.
  return *modules;
}

}  // namespace

// A line of the map is "code|data|shared OFFSET SIZE SYMBOL" or "line OFFSET 0 FILE:LINE", in hexadecimal.
ModuleMap::ModuleMap(const Module& module) : module_(module) {
  std::istringstream map{std::string(module.map)};
  std::string kind;
  Symbol symbol;
  while (std::getline(map >> kind >> std::hex >> symbol.offset >> symbol.bytes >> std::ws, symbol.name)) {
    if (kind == "line") {
      lines_[symbol.offset] = symbol.name;
    } else if (kind == "code") {
      if (symbol.name == "wavebench_module_code") code_anchor_ = symbol.offset;
      code_bytes_ = std::max(code_bytes_, symbol.offset + symbol.bytes);
      functions_.push_back(symbol);
    } else {
      symbol.name = plain_name(symbol.name);
      (kind == "shared" ? shared_ : variables_).push_back(symbol);
    }
  }
}

const ModuleMap* ModuleMap::holding(const void* code) {
  for (const ModuleMap& module : loaded_modules()) {
    if (module.code_offset(code) < module.code_bytes_) return &module;
  }
  return nullptr;
}

std::size_t ModuleMap::code_offset(const void* code) const {
  return reinterpret_cast<std::uintptr_t>(code) - reinterpret_cast<std::uintptr_t>(module_.code) +
         code_anchor_;
}

std::string ModuleMap::function_name(const void* function) const {
  const auto symbol = std::ranges::find(functions_, code_offset(function), &Symbol::offset);
  return symbol == functions_.end() ? "without a name" : plain_name(symbol->name);
}

// The map has only the user's lines, so code inlined from a library's header counts as the line before it.
std::string ModuleMap::source_line(const void* return_address) const {
  const std::size_t offset = code_offset(return_address) - 1;
  const auto function =
      std::ranges::find_if(functions_, [&](const Symbol& each) { return offset - each.offset < each.bytes; });
  const auto after = lines_.upper_bound(offset);
  if (function == functions_.end() || after == lines_.begin()) return {};
  const auto& [start, line] = *std::prev(after);
  return start < function->offset ? "" : line;
}

std::vector<Region> ModuleMap::regions(const std::vector<Symbol>& symbols, Region::Kind kind,
                                       const std::string& anchor, const void* address) {
  const std::uintptr_t section =
      reinterpret_cast<std::uintptr_t>(address) - std::ranges::find(symbols, anchor, &Symbol::name)->offset;
  std::vector<Region> regions;
  for (const Symbol& symbol : symbols) {
    if (symbol.name == anchor) continue;
    const bool is_managed = symbol.name.find("[abi:managed]") != std::string::npos;
    regions.push_back({is_managed ? Region::Kind::pinned : kind, section + symbol.offset, symbol.bytes,
                       (kind == Region::Kind::shared ? "__shared__ " : "") +
                           symbol.name.substr(0, symbol.name.find("[abi:"))});
  }
  return regions;
}

std::vector<Region> ModuleMap::variables() const {
  return regions(variables_, Region::Kind::variable, "wavebench_module_data", module_.data);
}

std::vector<Region> ModuleMap::shared_variables() const {
  return regions(shared_, Region::Kind::shared, "wavebench_dynamic_shared", dynamic_shared());
}

std::string at_source_line(const void* return_address) {
  const ModuleMap* module = ModuleMap::holding(return_address);
  const std::string line = module == nullptr ? "" : module->source_line(return_address);
  return line.empty() ? "" : " at " + line;
}

bool load_module(const Module& module) {
  const HostMemory::Lock memory;
  for (Region& variable : loaded_modules().emplace_back(module).variables()) {
    memory->add_variable(std::move(variable));
  }
  return true;
}

}  // namespace wavebench::gpu::host
