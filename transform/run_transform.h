// The transform driver: from a request to an array, its record and a picture, in one process or on the ranks
// of an MPI job. It prints nothing, so that any front end can call it.
//
//     run_transform(engine, {.input = "in.csv",
//                            .spec = {.scales = parse_scales("1:64")},
//                            .paths = {"out.npy"}});
#pragma once

#include <functional>

#include "mpi/communicator.h"
#include "transform/transform_record.h"
#include "transform/transform_request.h"

namespace wavebench {

/// What a front end may show while it waits. Only rank 0 calls these. If one throws, the transform stops.
struct TransformObserver {
  /// Each of the record's notes, as soon as the signal has been read.
  std::function<void(const std::string& note)> note = [](const std::string&) {};
  /// In tiles. It is called many times, and first with none done.
  std::function<void(std::int64_t done, std::int64_t total)> progress = [](std::int64_t, std::int64_t) {};
};

struct TransformResult {
  TransformRecord record;   ///< Only rank 0 has its notes.
  std::string record_path;  ///< Empty unless this is rank 0, and the array went to a regular file.
};

/// Collective. Every rank gives the same request, but only rank 0 needs its samples, and reads the files.
/// Throws InputError for a bad request or file, on every rank, and older outputs then stay as they were.
TransformResult run_transform(const EngineInfo& engine, TransformRequest request,
                              const TransformObserver& observer = {}, const mpi::Communicator& ranks = {});

}  // namespace wavebench
