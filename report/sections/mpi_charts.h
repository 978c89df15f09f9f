// Charts of any measure of MPI cases, against any setting in their names.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "report/run.h"

namespace wavebench::page {

/// Something to chart, which a case may not have.
struct Measure {
  Axis axis;
  std::function<std::optional<Range>(const Case&)> of;
};

/// Moves to the result the cases that lie on a curve: those that differ from another only in that setting.
Cases take_curves(Cases& cases, const std::string& along);

/// Adds a plot of cases from take_curves(), if any has the measure.
void add_plot(Charts& block, const std::string& title, const Cases& cases, const std::string& along,
              const Measure& measure);

/// Adds a chart with a row for each case that has the measure, if any does.
void add_rows(Charts& block, const std::string& title, const Cases& cases, const Measure& measure,
              const std::function<std::string(const Case&)>& note = {},
              const std::optional<Reference>& reference = {});

}  // namespace wavebench::page
