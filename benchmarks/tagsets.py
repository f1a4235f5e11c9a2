"""Tagset mapping: alignment's coverage and speed, each level's held-out accuracy, and the speed of learning patches.

python -m benchmarks.tagsets FOLDER    (with brown.txt, semcor.tsv, ewt.penn.tsv and ewt.upos.tsv)
"""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import typer
from nltk.tag import BrillTaggerTrainer
from nltk.tbl import Feature, Template

from alternant.tagsets import Alignment, Annotation, Level, align, evaluate, learn, read_annotation
from alternant.tagsets.annotation import UNKNOWN
from alternant.tagsets.evaluation import FOLDS
from alternant.tagsets.patches import LEAST_GAIN, MOST_PATCHES, TEMPLATES

SLICE = 20_000  # tokens, for the comparisons with slower tools


def seconds(work: Callable[[], Any]) -> float:
    start = process_time()
    work()
    return process_time() - start


def first(annotation: Annotation, tokens: int) -> Annotation:
    starts = [start for start in annotation.sentence_starts if start < tokens]
    return Annotation(annotation.words[:tokens], annotation.tags[:tokens], starts)


def alignment_speed(source: Annotation, target: Annotation) -> None:
    for copies in (1, 3, 6):
        sides = [Annotation([*side.words] * copies, [*side.tags] * copies) for side in (source, target)]
        print(f"  {len(sides[0]):>9,} tokens: {seconds(partial(align, *sides)):.2f} s")
    ours = seconds(partial(align, first(source, SLICE), first(target, SLICE)))
    theirs = seconds(SequenceMatcher(None, source.words[:SLICE], target.words[:SLICE], False).get_opcodes)
    print(f"  {SLICE:,} tokens: {ours:.2f} s, difflib {theirs:.2f} s ({theirs / ours:.0f} times as long)")


def patch_speed(alignment: Alignment) -> None:
    """NLTK's trainer gets the same tokens, templates, starting tags and stopping rule."""
    features = learn(alignment, Level.LEXICON).steps[0].features(alignment.source)
    tokens = np.flatnonzero([tag != UNKNOWN for tag in alignment.partner_tags])
    names = sorted({name for template in TEMPLATES for name in template.split()})
    rows = zip(*(features.at(name, tokens).tolist() for name in names), strict=True)
    start = features["mapped"].values()
    corpus = [[((*row, start[i]), alignment.partner_tags[i])] for row, i in zip(rows, tokens, strict=True)]

    def feature(name: str) -> Feature:
        column = names.index(name)
        extract = staticmethod(lambda tokens, index: tokens[index][0][column])
        return type(name, (Feature,), {"extract_property": extract})([0])

    class Lexicon:
        def tag(self, words: list[tuple[Any, ...]]) -> list[tuple[Any, str]]:
            return [(word, word[-1]) for word in words]

    known = {name: feature(name) for name in names}
    trainer = BrillTaggerTrainer(Lexicon(), [Template(*map(known.get, template.split())) for template in TEMPLATES])
    theirs = seconds(partial(trainer.train, corpus, MOST_PATCHES, LEAST_GAIN))
    ours = seconds(partial(learn, alignment, Level.PATCHES))
    print(f"Patches from {SLICE:,} tokens: {ours:.2f} s, NLTK {theirs:.2f} s ({theirs / ours:.0f} times as long)")


def main(folder: Path, folds: int = FOLDS) -> None:
    brown, semcor, penn, upos = (
        read_annotation(folder / name) for name in ("brown.txt", "semcor.tsv", "ewt.penn.tsv", "ewt.upos.tsv")
    )
    aligned = align(brown, semcor)
    print(f"Brown aligned with SemCor: {aligned.word_coverage:.2%} of words, {aligned.source_coverage:.2%} of tokens")
    alignment_speed(brown, semcor)
    patch_speed(align(first(brown, SLICE), first(semcor, SLICE)))
    for title, alignment in (("Brown to SemCor", aligned), ("EWT Penn to UPOS", align(penn, upos))):
        results = [evaluate(alignment, fold) for fold in range(folds)]
        print(title)
        for level in Level:
            scores = [result[level] for result in results]
            pooled = sum(score.correct for score in scores) / sum(score.tokens for score in scores)
            print(f"  {level:<8} {pooled:.4f}   by fold: {' '.join(f'{score.accuracy:.4f}' for score in scores)}")


if __name__ == "__main__":
    typer.run(main)
