"""CPU time of each rule-based detection, start-up included, beside parsing the same texts with stock spaCy.

python -m benchmarks.alternation_speed TEXTS
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from alternant.alternations.declared import EXAMPLE
from alternant.language.parser import ensure_model
from benchmarks.detection_speed import run

STOCK = """
import sys, pathlib, spacy
nlp = spacy.load(sys.argv[1], exclude=["ner"])
texts = (path.read_text(encoding="utf-8") for path in pathlib.Path(sys.argv[2]).rglob("*.txt"))
for _ in nlp.pipe((line for text in texts for line in text.splitlines() if line.strip()), batch_size=64):
    pass
"""


def main(texts: Path) -> None:
    words = sum(len(path.read_text(encoding="utf-8").split()) for path in texts.rglob("*.txt"))
    stock = run("-c", STOCK, ensure_model(), texts).cpu
    print(f"{words:,} words; stock spaCy without its entity recogniser: {stock:.1f} CPU s")
    with TemporaryDirectory() as scratch:
        own = Path(scratch, "that.toml")
        own.write_text(EXAMPLE, encoding="utf-8")
        for alternation in ("dative", "genitive", "particle", str(own)):
            options = "--alternation", alternation, "--method", "rules", "--workers", 1
            cost = run("-m", "alternant.cli", "detect", texts, "--out", Path(scratch, "out.csv"), *options)
            print(f"{Path(alternation).name}: {cost.cpu:.1f} CPU s, {stock / cost.cpu:.1f} times as fast", end="")
            print(f", {cost.megabytes:,.0f} MB")


if __name__ == "__main__":
    typer.run(main)
