import os
import sys

# np.convolve calls BLAS, whose own threads would falsify the counts in the table. Libraries read these as
# they load, so this comes before the import of any.
os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", NUMBA_THREADING_LAYER="workqueue")

from peers.command import main

sys.exit(main(sys.argv[1:]))
