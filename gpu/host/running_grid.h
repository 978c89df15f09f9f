// The launch that this thread is running, for the calls that its kernel makes.
#pragma once

#include "gpu/host/access_checker.h"

namespace wavebench::gpu::host {

/// Null outside a kernel. Every access of a kernel reads it, so it has the fastest kind of thread storage.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local AccessChecker* running_checker = nullptr;

/// Ends the launch with the fault that the checker has found. Like the next, it leaves the thread by
/// longjmp, since instrumented code cannot pass exceptions, so no caller may hold an object with a
/// destructor.
[[noreturn]] void fail_access();
[[noreturn]] void fail_alignment(std::size_t alignment, const void* site);

}  // namespace wavebench::gpu::host
