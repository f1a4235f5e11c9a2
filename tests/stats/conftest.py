import numpy as np
import pytest


@pytest.fixture(scope="session")
def simulate():
    """Rows from a known model, with three crossed factors."""

    def columns(rows=600, seed=0, sds=(1.2, 0.7, 0.0), sizes=(15, 40, 25)):
        rng = np.random.default_rng(seed)
        found = {
            "length": rng.normal(size=rows).round(3),
            "noise": rng.normal(size=rows).round(3),
            "pronoun": rng.choice(["no", "yes"], rows),
            "medium": rng.choice(["spoken", "written"], rows),
            "genre": rng.choice(["fiction", "letters", "news"], rows),
        }
        log_odds = 0.3 - found["length"] + (found["pronoun"] == "yes") * np.where(found["medium"] == "spoken", 2.4, 0.4)
        for name, sd, size in zip(("verb", "speaker", "head"), sds, sizes, strict=True):
            codes = rng.integers(size, size=rows)
            found[name] = np.char.add(name, codes.astype(str))
            log_odds += rng.normal(0, 1, size)[codes] * sd
        found["y"] = np.where(rng.random(rows) < 1 / (1 + np.exp(-log_odds)), "PP", "DO")
        return {name: values.tolist() for name, values in found.items()}

    return columns
