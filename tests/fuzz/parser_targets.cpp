#include "tests/fuzz/parser_targets.h"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "compare/file_origin.h"
#include "compare/limits.h"
#include "core/error.h"
#include "core/scales.h"
#include "core/text.h"
#include "core/wavelet.h"
#include "core/wavelet_band.h"
#include "flags/number_lists.h"
#include "io/mask_file.h"
#include "io/signal_file.h"
#include "results/result_json.h"
#include "tests/io/audio_bytes.h"
#include "tests/io/whole_npy.h"

namespace wavebench {
namespace {

using Seeds = std::vector<std::string>;
using namespace std::string_literals;

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

std::vector<double> samples_of(const std::string& bytes, const SignalOptions& options) {
  InputFile file = InputFile::from_bytes("f", bytes);
  std::vector<double> samples = read_signal(file, options).samples;
  require(!samples.empty(), "a signal has samples");
  require(std::all_of(samples.begin(), samples.end(), [](double x) { return std::isfinite(x); }),
          "samples are finite");
  return samples;
}

void parse_signal(const std::string& bytes) {
  const auto samples = samples_of(bytes, {});
  require(samples == samples_of(bytes, {.fill = Fill::linear}), "filling changes no signal that is whole");
}

/// The first byte chooses the flags.
void parse_signal_with_flags(const std::string& bytes) {
  const auto bits = static_cast<unsigned char>(bytes.empty() ? 0 : bytes[0]);
  const char* columns[] = {"", "1", "2", "v"};
  const std::optional<char> delimiters[] = {{}, ',', ';', ' '};
  const std::optional<char> marks[] = {{}, {}, '.', ','};
  samples_of(bytes.substr(bytes.empty() ? 0 : 1), {.column = columns[bits & 3],
                                                   .fill = (bits & 4) != 0 ? Fill::zero : Fill::linear,
                                                   .delimiter = delimiters[(bits >> 3) & 3],
                                                   .decimal = marks[(bits >> 5) & 3]});
}

void parse_npy(const std::string& bytes) {
  InputFile file = InputFile::from_bytes("f", bytes);
  const NpyArray array = read_npy(file, read_npy_header(file));
  std::int64_t values = array.is_complex ? 2 : 1;
  for (const std::int64_t size : array.shape) values *= size;
  require(values == std::ssize(array.values), "an array fills its shape");
  require(array.values.size() < bytes.size(), "an array is no larger than its file");
  samples_of(bytes, {.column = "1", .fill = Fill::linear});
}

void parse_audio(const std::string& bytes) { samples_of(bytes, {.fill = Fill::zero, .channel = 1}); }

void parse_masks(const std::string& bytes) {
  InputFile file = InputFile::from_bytes("f", bytes);
  const MaskBank bank = read_mask_file(file);
  require(bank.total_taps() * bank.components() == std::ssize(bank.values()), "a bank has all its taps");
}

void parse_scale_list(const std::string& bytes) {
  const std::vector<Scale> scales = parse_scales(bytes);
  for (const Scale& scale : {scales.front(), scales.back()})
    require(parse_scales(to_string(scale)) == std::vector{scale}, "a scale reads back from its text");
}

void parse_wavelet(const std::string& bytes) {
  const Wavelet wavelet(bytes);
  require(std::isfinite(std::abs(wavelet(0.5))), "a wavelet is finite");
  require(highest_frequency(wavelet) >= centre_frequency(wavelet), "a band ends above its centre");
  require(e_folding_time(wavelet) > 0, "a wavelet has a width");
}

void parse_results(const std::string& bytes) {
  const ResultFile results = parse_result_file(bytes, "f");
  require(to_json(results).starts_with('{'), "what was read can be written");
}

void parse_date(const std::string& bytes) {
  const Context context{{"date", bytes}, {bytes, bytes}};
  require(short_commit(commit_of(context)).size() <= bytes.size(), "a commit comes from the context");
  require(std::isfinite(required_date(context, "f")), "a date is finite");
}

Seeds date_seeds() { return {"2024-03-17T18:40:25.5+01:00", "2015/03/17-18:40:25", "03/17/18 18:40:25"}; }

void parse_sizes(const std::string& bytes) {
  const std::vector<std::int64_t> sizes = read_message_sizes(bytes);
  require(!sizes.empty() && sizes.front() >= 1 && sizes.back() <= 1 << 30, "sizes are within their limits");
  require(std::ranges::adjacent_find(sizes, std::greater_equal()) == sizes.end(), "sizes rise");
}

Seeds size_seeds() { return {"8,1e3,2^20", "8:4M", "1:1GiB, 3k"}; }

void parse_limits_file(const std::string& bytes) {
  const LimitsFile file = parse_limits(bytes, "f");
  require(parse_limits(to_json(file), "f").limits.size() == file.limits.size(),
          "limits read back from their text");
}

Seeds limits_seeds() {
  return {R"({"wavebench_limits_schema": 1, "context": {"cpu": "x", "ranks": 2}, "findings": [{"name": "f"}],
      "limits": [{"name": "a", "reference": 1.5, "unit": "ms", "lower": "-5%", "upper": null},  // why
                 {"pattern": "^(a|b)/", "metric": "bytes_per_second", "min": 2, "max": 3e1, "unit": "GiB/s"}]})"};
}

Seeds text_seeds() {
  return {"1.5\n-2.25\n3\n4e2\n",
          "t;v\n2024-02-28T23:59:59.5Z;1\n29.02.2024 12:00;2\n####;3\n",
          "Time (s) v (V)\n23:50 1\n00:00 2\n00:10 3\n",
          "\xef\xbb\xbfmonth,v\r\n1950-01,23.84\r\n1950-02,\"25.06\"\r\n1950-03,26\r\n",
          "A title\n\n# a comment\nt;v\ns;mV\n0,0;1.234,5\n0,1;2,5\n\n0,2;3\nTotal;9\n",
          "sep=|\n\"a\nb\"|v\n0|1\n1|5\n2|3\n",
          "0 1.5D3 # note\n1\t2\n2   -7\n",
          "\xff\xfev\0\n\0"
          "1\0\n\0"
          "2\0\n\0"s};
}

Seeds flagged_text_seeds() {
  Seeds seeds{"\x03t,v\n0,NaN\n1,2\n2,\n3,#N/A\n"};
  for (const std::string& text : text_seeds()) seeds.push_back('\0' + text);
  return seeds;
}

Seeds npy_seeds() {
  const auto npy = [](const std::string& type, const std::string& order, const std::string& shape, int size) {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + "}";
    return "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header +
           std::string(static_cast<std::size_t>(size), '1');
  };
  return {npy("<f8", "False", "(3,)", 24), npy(">i2", "True", "(3, 2)", 12), npy("<f2", "False", "(2, 2)", 8),
          npy("|b1", "True", "(1, 9, 1)", 9)};
}

Seeds audio_seeds() {
  const std::vector<short> samples{0, 100, -200, 3000, 32767, -32768, 7, 8};
  return {audio_bytes(SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1, samples),
          audio_bytes(SF_FORMAT_WAV | SF_FORMAT_FLOAT | SF_ENDIAN_BIG, 2, samples),
          audio_bytes(SF_FORMAT_RF64 | SF_FORMAT_PCM_24, 2, samples),
          audio_bytes(SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 2, samples)};
}

Seeds mask_seeds() { return {"[[1, 2, 1], [[0, 1], [0, -1.5e3]]]", "/* flat */ [1, 2]", npy_seeds()[1]}; }
Seeds scale_seeds() { return {"1:128", "64:2048:64", "1,2.5,3/2", "log:2:64:12"}; }
Seeds wavelet_seeds() { return {"morl", "cgau3", "cmor1.5-1.0", "shan1.5-1.0", "fbsp2-1.5-1.0"}; }

Seeds result_seeds() {
  return {
      R"({"context": {"num_cpus": 2}, "benchmarks": [{"name": "a/b", "run_type": "iteration", "iterations": 3,
             "real_time": 1.5, "cpu_time": 1, "time_unit": "ms", "rate": NaN, "labels": {"k": "v"}}],
             "failed": [{"name": "c", "reason": "d"}], "skipped": []})",
      R"({"benchmarks": [], "context": {"wavebench_schema": 1}, "surveys": [{"name": "a", "launches": 2,
             "hosts": ["a", "b"], "nodes": "0 1 0", "by_node": true, "latency_us": ["", "1.5"],
             "bandwidth_gb_per_s": ["0 9", "8 0"], "compute_gflop_per_s": ["4 5", "6"],
             "memory_gb_per_s": ["1 2", "3"], "outliers": [{"scope": "link", "rank": 0, "peer": 1, "launches": 1,
             "symptoms": [{"metric": "latency", "direction": "both", "value": 2, "usual": 1}]}]}]})",
      R"({"benchmarks": [{"name": "a/repeats:3_mean", "real_time": 2, "time_unit": "s"},
             {"name": "a/repeats:3_stddev", "real_time": 1, "time_unit": "s"},
             {"name": "b_mean", "run_type": "aggregate", "repetitions": 3, "real_time": 2, "time_unit": "s"}]})",
      R"({"results": [{"command": "a", "times": [1, 2], "exit_codes": [0, 0], "memory_usage_byte": [7, 8],
             "parameters": {"n": "1"}}, {"command": "a", "mean": 1, "exit_codes": [null, 1]}]})",
      R"({"machine_info": {"cpu": {"count": 2}}, "commit_info": {"id": "c"}, "datetime": "2024-01-31T23:59:59.5",
             "benchmarks": [{"fullname": "a", "extra_info": {"n": 1}, "stats": {"rounds": 2, "data": [1, 2]}},
             {"fullname": "b", "stats": {"rounds": 2, "mean": 1, "stddev": 0.5}}]})",
      R"json({"devices": [{"name": "G"}], "benchmarks": [{"name": "a", "states": [{"device": 0,
             "axis_values": [{"name": "n", "value": "1"}], "summaries": [{"tag": "nv/cold/time/gpu/mean",
             "data": [{"name": "value", "value": "0.5"}]}]}]}, {"name": "b", "states": {"Device=0": {"summaries":
             {"Average GPU Time (Cold)": {"value": {"value": 1}}}}}}]})json"};
}

}  // namespace

bool ParserTarget::accepts(const std::string& bytes) const {
  try {
    parse(bytes);
    return true;
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find_first_of("\n\r") == std::string_view::npos,
            "a refusal is one line");
    return false;
  }
}

const std::vector<ParserTarget>& parser_targets() {
  static const std::vector<ParserTarget> targets{{"text", parse_signal, text_seeds},
                                                 {"text_flags", parse_signal_with_flags, flagged_text_seeds},
                                                 {"npy", parse_npy, npy_seeds},
                                                 {"audio", parse_audio, audio_seeds},
                                                 {"masks", parse_masks, mask_seeds},
                                                 {"scales", parse_scale_list, scale_seeds},
                                                 {"wavelet", parse_wavelet, wavelet_seeds},
                                                 {"date", parse_date, date_seeds},
                                                 {"sizes", parse_sizes, size_seeds},
                                                 {"limits", parse_limits_file, limits_seeds},
                                                 {"results", parse_results, result_seeds}};
  return targets;
}

}  // namespace wavebench
