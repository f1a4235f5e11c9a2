import numpy as np
import pytest

from alternant.stats.totals import Stratum, rare_total


def test_a_census_is_exact():
    total = rare_total([Stratum(40, 40, 3), Stratum(0, 0, 0)])
    assert (total.value, total.low, total.high) == (3, 3, 3)


def test_no_hit_gives_about_the_exact_poisson_bound():
    total = rare_total([Stratum(100_000, 100, 0)])
    assert (total.value, total.low) == (0, 0)
    assert total.high == pytest.approx(3.689 * 1000, rel=0.01)


def test_an_unsampled_stratum_leaves_it_undefined():
    assert rare_total([Stratum(10, 5, 1), Stratum(10, 0, 0)]).value is None


@pytest.mark.parametrize("present", [(10, 8, 0), (10, 8, 30), (0, 60, 200)])
def test_intervals_cover_the_truth(present):
    chance, design = np.random.default_rng(1), [(100, 45), (500, 105), (7000, 150)]
    totals = [
        rare_total(
            Stratum(size, n, chance.hypergeometric(hits, size - hits, n))
            for (size, n), hits in zip(design, present, strict=True)
        )
        for _ in range(400)
    ]
    assert np.mean([total.low <= sum(present) <= total.high for total in totals]) >= 0.94
    assert np.mean([total.value for total in totals]) == pytest.approx(sum(present), rel=0.12)
