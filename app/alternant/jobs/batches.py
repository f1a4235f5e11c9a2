"""Cutting a corpus into the jobs that workers share."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

FIRST_WORDS = 5_000
MOST_WORDS = 300_000
MOST_PARTS = 200


def batches(parts: Iterable[T], words_in: Callable[[T], int]) -> Iterator[tuple[int, list[T]]]:
    """Numbered from 1. They start small, so that there is soon something to check, and grow, to cost less."""
    batch: list[T] = []
    number, words, limit = 1, 0, FIRST_WORDS
    for part in parts:
        batch.append(part)
        words += words_in(part)
        if words >= limit or len(batch) == MOST_PARTS:
            yield number, batch
            batch, number, words, limit = [], number + 1, 0, min(2 * limit, MOST_WORDS)
    if batch:
        yield number, batch
