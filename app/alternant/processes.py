"""How our own processes are set up. A program that uses Alternant as a library keeps its settings."""

import gc
import os

CORES = min(os.cpu_count() or 1, 4)  # that the site uses, unless it is told otherwise


def use_one_thread() -> None:
    """Work is spread over processes. On matrices as small as the parser's, threads only get in each other's way.

    Holds for numerical libraries that are imported after this, here and in child processes.
    """
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"):
        os.environ.setdefault(name, "1")


def collect_garbage_seldom() -> None:
    """Or a tenth of the time goes to walking the libraries, the models and the documents in hand."""
    gc.set_threshold(20_000)
