// The registers and memory of the GPU kernels that the cases ran, from their labels kernel/NAME.
#include <array>
#include <set>

#include "core/text.h"
#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

/// The value of `key` in a text such as "registers=96 local=0".
Cell resource_cell(std::string_view resources, const std::string& key) {
  for (const std::string_view field : split(resources, ' ')) {
    if (!field.starts_with(key + "=")) continue;
    const std::string_view value = field.substr(key.size() + 1);
    return {std::string(value), parse_number(value)};
  }
  return {};
}

}  // namespace

Section kernels_section(const Run& run) {
  constexpr std::string_view prefix = "kernel/";
  std::set<std::array<std::string, 3>> kernels;
  for (const auto& [name, item] : run.cases) {
    for (const auto& [key, resources] : item.labels) {
      if (key.starts_with(prefix)) kernels.insert({item.id.subject, key.substr(prefix.size()), resources});
    }
  }
  Table table{"Kernels",
              {{"kernel", Column::name},
               {"run by", Column::text},
               {"registers"},
               {"static shared"},
               {"dynamic shared"},
               {"local"},
               {"code", Column::text},
               {"from", Column::text}}};
  for (const auto& [subject, kernel, resources] : kernels) {
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{{kernel}, {subject}});
    for (const char* key : {"registers", "shared", "dynamic_shared", "local", "arch", "ptx"})
      row.push_back(resource_cell(resources, key));
  }
  return {
      "kernels",
      "GPU kernels that ran",
      "As the driver loaded them. Registers and bytes of local memory are for a thread, and bytes of shared "
      "memory for a block. Kernels inside a library such as cuFFT are not listed.",
      {table}};
}

}  // namespace wavebench::page
