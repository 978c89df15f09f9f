// An MPI launcher carries a rank's output, and may drop what it has not yet read when that rank fails. Open
// MPI 5 does so at a failing exit status, and MPICH at MPI_Abort.
#pragma once

namespace wavebench {

/// Waits for at most a second, until what was written to a pipe has been read. A terminal, which is what Open
/// MPI gives a rank for standard output, does not tell, and gets a tenth of a second. It is
/// async-signal-safe.
void wait_until_read(int descriptor) noexcept;

/// Says that a launcher carries this process's output. From then on, exit() with a failing status flushes it
/// and calls let_launcher_read().
void note_launcher();

/// After note_launcher(), calls wait_until_read() for standard output and standard error.
void let_launcher_read() noexcept;

}  // namespace wavebench
