"""Progress on standard error, so that standard output stays the command's result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

stderr = Console(stderr=True, markup=False, highlight=False)


def progress() -> Progress:
    return Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=stderr, redirect_stdout=False)


@contextmanager
def bar(description: str) -> Iterator[Callable[[float, float], None]]:
    """Gives the function to call with how much is done, and how much there is."""
    with progress() as shown:
        task = shown.add_task(description, total=None)
        yield lambda done, total: shown.update(task, completed=done, total=total)
        shown.update(task, completed=1, total=1)
