"""Progress on standard error, so that standard output stays the command's result."""

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

stderr = Console(stderr=True, markup=False, highlight=False)


def progress() -> Progress:
    return Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=stderr, redirect_stdout=False)
