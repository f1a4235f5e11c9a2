"""The gravity threshold, checked on the shipped counts: which pairs of nouns does each value take for one phrase?

Pairs that are one phrase are noun compounds in the English Web Treebank's trees. Pairs that are not are the nouns
that meet where the recipient of a true double object ends and its theme begins, in LCOD's training part.

python -m benchmarks.gravity DATA/datives
"""

from itertools import pairwise
from pathlib import Path

import typer

from alternant.alternations.dative.second_filters import GRAVITY_THRESHOLD, nouns_at_seam, seam_gravity
from alternant.language.gravity import gravity
from alternant.tables import read_table
from training.lcod import instances
from training.treebank import texts_and_trees


def main(datives: Path) -> None:
    compounds = [
        gravity(first.form.lower(), second.form.lower())
        for _, sentences in texts_and_trees(datives / "treebank", "EWT")
        for words in sentences
        for first, second in pairwise(words)
        if first.relation == "compound" and words[first.head] is second and first.upos == second.upos == "NOUN"
    ]
    rows = read_table(datives / "lcod" / "train.csv").rows
    true = instances(row for row in rows if (row["construction"], row["gold_relevant"]) == ("DO", "true"))
    seams = [seam_gravity(instance) for _, instance in true if all(nouns_at_seam(instance))]
    print(f"threshold  of {len(compounds)} compounds caught  of {len(seams)} datives lost")
    for threshold in sorted({5.5, 2.0, 0.0, -2.0, -4.0, -8.0, GRAVITY_THRESHOLD}, reverse=True):
        caught, lost = (sum(value > threshold for value in values) / len(values) for values in (compounds, seams))
        print(f"{threshold:9.1f}  {caught:24.1%}  {lost:19.1%}")


if __name__ == "__main__":
    typer.run(main)
