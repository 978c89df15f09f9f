#include "core/text.h"
#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

struct GpuTimes {
  std::optional<Range> kernel;
  std::optional<Range> hot;
  std::optional<Range> end_to_end;
  std::optional<Share> arithmetic;
  std::string ran_note;
  bool is_borrowed = false;  ///< Wholly.
  bool is_implausible = false;
  bool is_throttled = false;
};

std::string speed_ups(const Groups<GpuTimes>& engines, const std::string& tuned,
                      const std::string& baseline) {
  const GpuTimes* fast = engines.find(tuned);
  const GpuTimes* slow = engines.find(baseline);
  for (const GpuTimes* times : {fast, slow}) {
    if (times == nullptr || times->is_borrowed || times->is_implausible) return {};
  }
  std::vector<std::string> ratios;
  const auto add = [&](const std::optional<Range> GpuTimes::*time, const char* scope) {
    if (fast->*time && slow->*time && (fast->*time)->value > 0) {
      ratios.push_back(times_text((slow->*time)->value / (fast->*time)->value) + scope);
    }
  };
  add(&GpuTimes::kernel, " in its kernels");
  add(&GpuTimes::end_to_end, " with transfers");
  return ratios.empty() ? "" : "Speed of " + tuned + " over " + baseline + ": " + list_text(ratios, 2) + ". ";
}

std::string row_note(const GpuTimes& times) {
  std::vector<std::string> parts{times.ran_note, times.is_implausible ? implausible_note : ""};
  if (times.is_throttled) parts.emplace_back("throttled");
  if (times.arithmetic) parts.push_back(percent_text(times.arithmetic->part()) + " of FMA peak");
  if (times.hot) parts.push_back("hot L2 " + seconds_text(times.hot->value));
  if (times.kernel && times.end_to_end && times.end_to_end->value > times.kernel->value) {
    parts.push_back(percent_text(1 - times.kernel->value / times.end_to_end->value) + " transfers");
  }
  if (!times.kernel && times.end_to_end) parts.emplace_back("kernel not timed apart");
  return join_given(parts, ", ");
}

}  // namespace

Section gpu_section(const Run& run, EngineStyles& styles) {
  Groups<Groups<GpuTimes>> jobs;
  for (const Case* item : run.of_kind("conv")) {
    const CaseId& id = item->id;
    if (!item->is_on_gpu || (has_hot_cache(id) && is_end_to_end(id))) continue;
    GpuTimes& times = jobs[job_of(id).name()][contender_of(id).without({"cache", "timing"}).name()];
    if (times.ran_note.empty()) times.ran_note = item->ran_note();
    times.is_borrowed = times.is_borrowed || !item->lender().empty();
    times.is_implausible = times.is_implausible || item->is_implausible();
    times.is_throttled = times.is_throttled || item->throttled_samples > 0;
    if (is_end_to_end(id)) {
      times.end_to_end = item->time();
    } else if (has_hot_cache(id)) {
      times.hot = item->time();
    } else {
      times.kernel = item->time();
      times.arithmetic = run.shares_of(*item).arithmetic;
    }
  }
  Charts block;
  for (const auto& [job, engines] : jobs) {
    const std::string caption =
        speed_ups(engines, "gpu-tiered", "gpu-naive") + speed_ups(engines, "gpu-fft", "gpu-cufft");
    RowChart chart{job, std::string(trim(caption)), {"time", seconds_text, Axis::linear}};
    for (const auto& [name, times] : engines) {
      chart.rows.push_back({name, times.kernel, row_note(times), styles(name),
                            times.is_implausible ? Tone::warning : Tone::plain, times.end_to_end});
      if (times.end_to_end) chart.extension = "transfers";
    }
    block.emplace_back(std::move(chart));
  }
  return {"gpu",
          "GPU kernels and transfers",
          "The kernels' time with a cold L2 cache, and the end-to-end time, which includes the copies to and "
          "from the device. The difference is the part of the transfers that the kernels do not hide.",
          {block}};
}

}  // namespace wavebench::page
