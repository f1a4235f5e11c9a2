"""The workers that `serve` keeps running beside the site."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from alternant.settings import Settings


@contextmanager
def workers(settings: Settings, count: int) -> Iterator[None]:
    """Any that dies is replaced. They end with the context, or with this process, however it ends."""
    stopping = threading.Event()

    def start() -> BaseProcess:
        process = multiprocessing.get_context("spawn").Process(target=_run, args=(settings,), daemon=True)
        process.start()
        return process

    def supervise() -> None:
        running = [start() for _ in range(count)]
        while not stopping.wait(1):
            running = [process if process.is_alive() else start() for process in running]
        for process in running:
            process.kill()  # their work is durable, so there is nothing to wait for

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def use_one_core() -> None:
    """Call before NumPy loads. More cores are used by more workers, and threads would fight them."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")


def _run(settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the site, which then stops its workers
    if hasattr(os, "nice"):
        os.nice(10)  # people at the checking screen come first
    from alternant.jobs.worker import work
    from alternant.studies.database import Database

    parent = multiprocessing.parent_process()
    assert parent is not None
    work(Database(settings), parent.is_alive)
    os._exit(0)
