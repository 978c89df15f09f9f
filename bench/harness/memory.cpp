#include "bench/harness/memory.h"

#include <malloc.h>

#include <limits>
#include <string>

#include "core/buffer.h"
#include "core/error.h"
#include "results/terminal_table.h"

namespace wavebench {

void require_memory(double bytes, const char* advice) {
  const double available = available_memory();
  if (bytes <= available) return;
  throw Unavailable("needs " + format_rate(bytes, "B") + " of memory, and " + format_rate(available, "B") +
                    " is available: " + advice);
}

void keep_freed_memory() {
#ifdef M_TRIM_THRESHOLD
  // Setting either stops glibc from adapting the other, so blocks come from the heap up to its own largest
  // size.
  constexpr int largest_heap_block = 32 << 20;
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  mallopt(M_MMAP_THRESHOLD, largest_heap_block);
#endif
}

}  // namespace wavebench
