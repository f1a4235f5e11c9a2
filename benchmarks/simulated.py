"""Rows like a dative study's, from a known model, for the benchmarks and tests of the statistics."""

import numpy as np

# Each two-level feature's levels, the share of the second, and its effect in log odds.
FEATURES = {
    "AnRec": ("animate", "inanimate", 0.15, 1.8),
    "ConTh": ("abstract", "concrete", 0.3, 0.5),
    "DefRec": ("definite", "indefinite", 0.15, 0.8),
    "DefTh": ("definite", "indefinite", 0.65, -1.1),
    "GivRec": ("given", "new", 0.3, 1.3),
    "GivTh": ("given", "new", 0.8, -1.5),
    "NrRec": ("plural", "singular", 0.7, 0.0),
    "NrTh": ("plural", "singular", 0.8, 0.0),
    "PrsRec": ("local", "nonlocal", 0.55, 0.5),
    "PrnRec": ("nonpronominal", "pronominal", 0.6, -1.6),
    "PrnTh": ("nonpronominal", "pronominal", 0.15, 2.1),
}
FORMULA = f"construction ~ {' + '.join(FEATURES)} + LenDif + (1|verb) + (1|speaker)"


def datives(rows: int, seed: int = 0) -> dict[str, list]:
    """75 verbs with Zipfian frequencies, and a speaker for every 8 rows, up to 2,500."""
    rng = np.random.default_rng(seed)
    columns = {"LenDif": rng.normal(0.5, 0.9, rows).round(3), "medium": rng.choice(["spoken", "written"], rows)}
    log_odds = -1.2 * columns["LenDif"]
    for name, (first, second, share, effect) in FEATURES.items():
        is_second = rng.random(rows) < share
        columns[name], log_odds = np.where(is_second, second, first), log_odds + effect * is_second
    for name, size, skew, sd in ("verb", 75, 1.0, 2.0), ("speaker", min(rows // 8, 2500), 0.3, 0.6):
        frequencies = np.arange(1, size + 1) ** -skew
        codes = rng.choice(size, rows, p=frequencies / frequencies.sum())
        columns[name], log_odds = np.char.add(name, codes.astype(str)), log_odds + rng.normal(0, sd, size)[codes]
    columns["construction"] = np.where(rng.logistic(size=rows) < log_odds, "PP", "DO")
    return {name: values.tolist() for name, values in columns.items()}
