#include "report/document.h"

namespace wavebench::page {

void Section::add(Table table) {
  if (!table.rows.empty()) blocks.emplace_back(std::move(table));
}

void Section::add(Charts block) {
  if (!block.charts.empty()) blocks.emplace_back(std::move(block));
}

void Section::add(Notes block) {
  if (!block.notes.empty()) blocks.emplace_back(std::move(block));
}

}  // namespace wavebench::page
