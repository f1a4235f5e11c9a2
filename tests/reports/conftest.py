from functools import partial

import pytest

from benchmarks import simulated


@pytest.fixture
def simulated_study(site):
    return partial(simulated.simulated_study, site.database)
