"""Accuracy of detection on the treebank texts, and of `annotate` on LCOD's development part.

    python -m benchmarks.datives SHARED [--method rules]

SHARED holds score.py and data/datives. Intervals are 95%, by resampling documents or rows.
"""

import re
import runpy
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import typer

from alternant.alternations.rows import Row
from alternant.tables import read_table, write_table

RESAMPLES = 200
PUNCTUATION = re.compile(r"(?<!\w)[^\w\s]|[^\w\s](?!\w)")
Figures = dict[str, float]


def alternant(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "alternant.cli", *map(str, arguments)], check=True)


def report(title: str, units: Sequence[Any], score: Callable[[Sequence[Any]], Figures]) -> None:
    chance = np.random.default_rng(0)
    draws = [score([units[n] for n in chance.integers(len(units), size=len(units))]) for _ in range(RESAMPLES)]
    print(f"\n{title}")
    for name, value in score(units).items():
        low, high = np.nanpercentile([draw.get(name, np.nan) for draw in draws], [2.5, 97.5])
        print(f"  {name:18} {value:.3f}  ({low:.2f} to {high:.2f})")


def scorer(shared: Path, task: str) -> Callable[[list[Row], list[Row]], dict[str, Any]]:
    """A function of score.py, given rows instead of files."""
    function = runpy.run_path(str(shared / "score.py"))[task]
    function.__globals__["rows"] = lambda rows: rows
    return function


def detection(shared: Path, title: str, gold: list[Row], found: list[Row]) -> None:
    documents: dict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((gold, found)):
        for row in rows:
            documents[row["document"].removesuffix(".txt")][side].append(row)
    score_rows = scorer(shared, "detection")

    def score(drawn: Sequence[str]) -> Figures:
        sides = (
            [row | {"document": f"{name}_{n}"} for n, name in enumerate(drawn) for row in documents[name][side]]
            for side in (0, 1)
        )
        result = score_rows(*sides)
        figures = {name: result[name] for name in ("P", "R", "F")}
        figures |= {"DO recall": result["DO"]["R"], "PP recall": result["PP"]["R"], "PP precision": result["PP"]["P"]}
        figures |= {"spoken F": result["spoken"]["F"]} if result["spoken"]["n"] else {}
        names = ("queue_recall", "exact_spans", "exclusions_leaked", "calibration_error")
        return figures | {name: result[name] for name in names}

    for prefix in ("EWT", "GUM", ""):
        report(f"{title}, {prefix or 'all'}", [name for name in documents if name.startswith(prefix)], score)


def without_punctuation(texts: Path, folder: Path) -> Path:
    """In lower case too, and with every character in its place, so that the gold offsets hold."""
    folder.mkdir()
    for path in texts.iterdir():
        text = PUNCTUATION.sub(" ", path.read_text(encoding="utf-8"))
        (folder / path.name).write_text("".join(letter.lower()[0] for letter in text), encoding="utf-8")
    return folder


def annotation(shared: Path, scratch: Path) -> None:
    dev = read_table(shared / "data/datives/lcod/dev.csv")
    write_table(scratch / "dev.csv", [name for name in dev.columns if not name.startswith("gold_")], dev.rows)
    alternant("annotate", scratch / "dev.csv", "--out", scratch / "annotated.csv")
    annotated, score_rows = read_table(scratch / "annotated.csv").rows, scorer(shared, "features")
    report("annotate, kappa on LCOD", dev.rows, lambda drawn: score_rows(list(drawn), annotated))
    print(f"  flagged: {sum(bool(row['problem']) for row in annotated)} of {len(annotated):,} rows")


def main(shared: Path, method: str = "learned") -> None:
    treebank = shared / "data/datives/treebank"
    gold = read_table(treebank / "gold.csv").rows
    with TemporaryDirectory() as name:
        scratch = Path(name)
        bare = without_punctuation(treebank / "texts", scratch / "bare")
        for title, texts in (("As written", treebank / "texts"), ("Lower case, no punctuation", bare)):
            alternant("detect", texts, "--method", method, "--workers", 1, "--out", scratch / "found.csv")
            detection(shared, title, gold, read_table(scratch / "found.csv").rows)
        if method == "learned":
            annotation(shared, scratch)


if __name__ == "__main__":
    typer.run(main)
