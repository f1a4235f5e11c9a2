"""How many rare things a population holds, from stratified random samples of it."""

from collections.abc import Iterable
from typing import NamedTuple

from alternant.stats.estimate import Estimate


class Stratum(NamedTuple):
    size: int
    sampled: int
    hits: int


def rare_total(strata: Iterable[Stratum]) -> Estimate:
    """What was seen is certain. The rest has Fay and Feuer's gamma interval, which has width even with no hit."""
    from scipy.special import gammaincinv

    strata = [stratum for stratum in strata if stratum.size]
    sampled, seen = sum(stratum.sampled for stratum in strata), sum(stratum.hits for stratum in strata)
    if not all(stratum.sampled for stratum in strata):
        return Estimate.none("Some of it has not been sampled yet.", sampled)
    unseen = [(size / sampled - 1, hits) for size, sampled, hits in strata]  # how many more each hit stands for
    rest = sum(weight * hits for weight, hits in unseen)
    variance = sum(weight * (weight + 1) * hits for weight, hits in unseen)
    heaviest = max((weight for weight, _ in unseen), default=0)

    def quantile(share: float, mean: float, variance: float) -> float:
        return float(gammaincinv(mean**2 / variance, share)) * variance / mean if mean else 0.0

    low, high = quantile(0.025, rest, variance), quantile(0.975, rest + heaviest, variance + heaviest * (heaviest + 1))
    unsampled = sum(stratum.size for stratum in strata) - sampled
    return Estimate(seen + rest, seen + low, seen + max(min(high, unsampled), rest), sampled)
