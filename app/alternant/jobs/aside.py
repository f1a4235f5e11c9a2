"""Work that someone is waiting for, in another process, so that it never holds the site's interpreter."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from alternant.errors import SetupError
from alternant.processes import use_one_thread

LANES = 2
_lanes: dict[int, ProcessPoolExecutor] = {}
T = TypeVar("T")


async def aside(key: int, function: Callable[..., T], *arguments: Any) -> T:
    """Calls with one key go to one process, which may therefore remember things. It starts when first needed."""
    lane = key % LANES
    for _ in range(2):  # the process may have been killed since the last call
        if lane not in _lanes:
            _lanes[lane] = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
        pool = _lanes[lane]
        try:
            return await asyncio.wrap_future(pool.submit(function, *arguments))
        except BrokenProcessPool:
            if _lanes.get(lane) is pool:
                del _lanes[lane]
    raise SetupError("The computation stopped, probably for lack of memory. Try fewer rows or a smaller model.")


def _prepare() -> None:
    use_one_thread()
    gc.set_threshold(200_000)  # a large study's rows hold no cycles, yet the collector would keep walking them
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # after people at the checking screen, before imports
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
