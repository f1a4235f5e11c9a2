"""Seeded random samples, in proportion to strata."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping


def allocate(size: int, strata: Mapping[str, int]) -> dict[str, int]:
    """How many to draw from each stratum: its share, with the largest remainders rounded up."""
    total = sum(strata.values())
    size = min(size, total)
    shares = {name: divmod(size * count, total) for name, count in sorted(strata.items())}
    left = size - sum(whole for whole, _ in shares.values())
    rounded_up = sorted(shares, key=lambda name: -shares[name][1])[:left]
    return {name: whole + (name in rounded_up) for name, (whole, _) in shares.items()}


def draw(items: Iterable[tuple[int, str]], size: int, seed: str) -> list[int]:
    """`size` of the ids, each of which comes with its stratum, in random order."""
    strata = defaultdict(list)
    for id, stratum in sorted(items):
        strata[stratum].append(id)
    chance = random.Random(seed)
    sizes = allocate(size, {name: len(ids) for name, ids in strata.items()})
    drawn = [id for name, count in sizes.items() for id in chance.sample(strata[name], count)]
    chance.shuffle(drawn)
    return drawn
