"""Who gave which answer to which item."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from alternant.errors import InputError
from alternant.stats.variables import Factor, Flags, Ints

MAX_CATEGORIES = 200
MAX_CELLS = 4000  # raters times categories


@dataclass(frozen=True)
class Ratings:
    """One entry per answer. A rater answers an item at most once."""

    items: Ints  # numbered from 0 without gaps
    raters: Factor
    categories: Factor

    def __post_init__(self) -> None:
        raters, categories = len(self.raters.levels), len(self.categories.levels)
        if categories > MAX_CATEGORIES or categories * raters > MAX_CELLS:
            raise InputError(
                f"There are {categories:,} different answers from {raters:,} raters, too many to be categories: "
                f"the limits are {MAX_CATEGORIES}, and {MAX_CELLS:,} for categories times raters. "
                "Check that each rater's column holds codes, and not sentences or notes."
            )

    @classmethod
    def of(cls, answers: Iterable[tuple[Hashable, str, str]]) -> "Ratings":
        """From (item, rater, category). An empty category is no answer."""
        items, raters, categories = tuple(zip(*(answer for answer in answers if answer[2]), strict=True)) or (
            (),
            (),
            (),
        )
        numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
        return cls(np.array([numbers[item] for item in items], np.intp), Factor.of(raters), Factor.of(categories))

    def __getitem__(self, answers: Flags | Ints) -> "Ratings":
        items = np.unique(self.items[answers], return_inverse=True)[1]
        return Ratings(items, self.raters[answers], self.categories[answers])

    def overlapping(self) -> Flags:
        """The answers to items that have more than one."""
        return np.bincount(self.items)[self.items] > 1
