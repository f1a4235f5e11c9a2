"""How often the agreement coefficients' 95% intervals hold the true value, in simulated teams.

python -m benchmarks.coverage
"""

from typing import NamedTuple

import numpy as np

from alternant.stats.agreement import COEFFICIENTS, agreement
from alternant.stats.ratings import Ratings
from alternant.stats.variables import Factor


class Design(NamedTuple):
    items: int
    raters: int
    per_item: int
    shares: tuple[float, ...]  # of the categories
    skill: float  # the chance that a rater sees the true category, and otherwise guesses


DESIGNS = [
    Design(40, 2, 2, (0.5, 0.5), 0.85),
    Design(40, 2, 2, (0.9, 0.1), 0.9),
    Design(100, 2, 2, (0.8, 0.2), 0.95),
    Design(100, 4, 4, (0.7, 0.3), 0.86),
    Design(100, 4, 3, (0.6, 0.3, 0.1), 0.8),
    Design(100, 4, 4, (0.9, 0.1), 0.6),
    Design(500, 5, 2, (0.7, 0.3), 0.85),
]


def simulate(design: Design, rng: np.random.Generator) -> Ratings:
    shape, width = (design.items, design.raters), len(design.shares)
    truth, guesses = rng.choice(width, (design.items, 1), p=design.shares), rng.choice(width, shape, p=design.shares)
    answers = np.where(rng.random(shape) < design.skill, truth, guesses)
    items, raters = np.nonzero(rng.random(shape).argsort(axis=1) < design.per_item)
    names = tuple("abcdefghij")
    return Ratings(items, Factor(raters, names[: design.raters]), Factor(answers[items, raters], names[:width]))


def coverage(design: Design, samples: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    truth = vars(agreement(simulate(design._replace(items=100_000), rng)))
    found = [vars(agreement(simulate(design, rng))) for _ in range(samples)]
    return {
        name: float(
            np.mean([each[name].low <= true.value <= each[name].high for each in found if not each[name].undefined])
        )
        for name, true in truth.items()
    }


if __name__ == "__main__":
    print("items, raters, per item, shares, skill", *COEFFICIENTS.values(), sep=" | ")
    for design in DESIGNS:
        print(tuple(design), *(f"{share:.1%}" for share in coverage(design, 2000).values()), sep=" | ")
