"""The machine against people: what it finds, and the values that it gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import atanh, tanh

import numpy as np

from alternant.stats.agreement import agreement
from alternant.stats.estimate import Estimate, Z, proportion
from alternant.stats.ratings import Ratings


@dataclass(frozen=True)
class Retrieval:
    correct: int
    spurious: int
    missed: int
    precision: Estimate
    recall: Estimate
    f: Estimate


@dataclass(frozen=True)
class Labelling:
    accuracy: Estimate
    majority: float | None  # the share of people's commonest value
    kappa: Estimate


def retrieval(correct: int, spurious: int, missed: int) -> Retrieval:
    # F is an increasing function of the share correct among all three counts, so that share's interval carries over.
    overlap = proportion(correct, correct + spurious + missed)
    value, low, high = (
        None if end is None else 2 * end / (1 + end) for end in (overlap.value, overlap.low, overlap.high)
    )
    f = Estimate(value, low, high, overlap.n, overlap.undefined)
    return Retrieval(
        correct, spurious, missed, proportion(correct, correct + spurious), proportion(correct, correct + missed), f
    )


def labelling(machine: Sequence[str], people: Sequence[str]) -> Labelling:
    """Over the items that have both values."""
    both = [(ours, theirs) for ours, theirs in zip(machine, people, strict=True) if ours and theirs]
    answers = ((item, rater, value) for item, pair in enumerate(both) for rater, value in zip("ab", pair, strict=True))
    majority = max(Counter(theirs for _, theirs in both).values()) / len(both) if both else None
    accuracy = proportion(sum(ours == theirs for ours, theirs in both), len(both))
    return Labelling(accuracy, majority, agreement(Ratings.of(answers)).cohen_kappa)


def correlation(first: Sequence[float | None], second: Sequence[float | None]) -> Estimate:
    """Pearson's r over the complete pairs, with Fisher's interval."""
    values = np.array([first, second], dtype=float)
    values = values[:, np.isfinite(values).all(axis=0)]
    n = values.shape[1]
    if n < 3 or not np.ptp(values, axis=1).all():
        return Estimate.none("A correlation needs three pairs of values that vary.", n)
    r = float(np.corrcoef(values)[0, 1])
    centre, margin = atanh(r * (1 - 1e-15)), Z / (n - 3) ** 0.5 if n > 3 else np.inf
    return Estimate(r, min(r, tanh(centre - margin)), max(r, tanh(centre + margin)), n)
