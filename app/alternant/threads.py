"""Work is spread over processes. On matrices as small as the parser's, threads only get in each other's way."""

import os


def use_one_thread() -> None:
    """Holds for numerical libraries that are imported after this, here and in child processes."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
