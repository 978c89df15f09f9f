#pragma once

namespace wavebench {

/// Throws Unavailable if the machine or its container has too little memory for `bytes`. Linux would grant
/// the allocation, and kill the process when it is touched.
void require_memory(double bytes, const char* advice = "use fewer samples or masks");

/// Stops the C library from handing freed memory back to the system. Whether it does depends on what happens
/// to lie above that memory, so an unrelated allocation could make planning take 2.5 times as long.
void keep_freed_memory();

}  // namespace wavebench
