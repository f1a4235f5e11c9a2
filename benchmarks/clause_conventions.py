"""How well retraining on 300 sentences learns a convention that differs from the guide.

Rules over gold trees stand in for the team. It corrects EWT sentences that the shipped model never saw, and both
models are scored on GUM sentences under the team's convention.
"""

import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from alternant.clauses.annotator import Annotator, one_thread
from alternant.clauses.chart import charts
from alternant.clauses.retrain import fit
from alternant.clauses.scores import scores
from alternant.clauses.spans import EMBEDDED, MAIN, SUBORDINATE, Clause, Sentence
from training.clauses.examples import Example, from_tree, treebank
from training.clauses.trees import read_trees

Convention = Callable[[Example], list[Clause]]


def _phrases(example: Example, kind: str, label: str) -> list[Clause]:
    in_a_clause = any(clause.label == MAIN for clause in example.clauses)
    return [phrase._replace(label=label) for phrase in example.phrases if phrase.label == kind and in_a_clause]


def infinitives(example: Example) -> list[Clause]:
    """One that ends in an adverbial clause stops where its MAIN does, so that the two do not cross."""
    mains = [clause for clause in example.clauses if clause.label == MAIN]
    return example.clauses + [
        phrase._replace(end=min([phrase.end, *(main.end for main in mains if main.start <= phrase.start < main.end)]))
        for phrase in _phrases(example, "infinitive complement", EMBEDDED)
    ]


def whole_mains(example: Example) -> list[Clause]:
    return [clause for clause in example.clauses if clause.label != MAIN] + _phrases(
        example, "main with adverbials", MAIN
    )


def conditions(example: Example) -> list[Clause]:
    def is_condition(clause: Clause) -> bool:
        return clause.label == SUBORDINATE and example.text[clause.start :].lower().startswith(("if ", "unless "))

    return [clause._replace(label=EMBEDDED) if is_condition(clause) else clause for clause in example.clauses]


# Each with the label that it changes. The network was taught to see the phrases of the first two, not the third's.
CONVENTIONS: dict[str, tuple[Convention, str]] = {
    "infinitive complements are EMBEDDED": (infinitives, EMBEDDED),
    "MAIN takes in its adverbial clauses": (whole_mains, MAIN),
    "if-clauses are EMBEDDED": (conditions, EMBEDDED),
    "the guide's own": (lambda example: example.clauses, EMBEDDED),
}


def main(
    trees: Annotated[Path, typer.Argument(help="A folder of EWT_*.conllu and GUM_*.conllu files.")],
    evaluation: Annotated[Path, typer.Argument(help="The JSON Lines that were kept out of training.")],
    corrected: int = 300,
    scored: int = 800,
) -> None:
    shuffle = random.Random(0)
    taught = shuffle.sample(treebank(trees, evaluation).held_out, corrected)
    gum = [tree for path in shuffle.sample(sorted(trees.glob("GUM_*.conllu")), 40) for tree in read_trees(path)]
    tests = [from_tree(tree) for tree in shuffle.sample(gum, scored)]
    with one_thread():
        read = [list(charts(example.text)) for example in tests]
    for name, (convention, label) in CONVENTIONS.items():
        started = time.process_time()
        retrained = fit([Sentence(example.text, convention(example)) for example in taught])
        print(f"\n{name}: retrained in {time.process_time() - started:.1f} CPU seconds")
        wanted = [set(convention(example)) for example in tests]
        changed = [spans - set(example.clauses) for spans, example in zip(wanted, tests, strict=True)]
        for model, annotator in (("shipped", Annotator.shipped()), ("retrained", retrained)):
            found = [annotator.annotate(example.text, own).clauses for example, own in zip(tests, read, strict=True)]
            f1 = {name: score.f1.value for name, score in scores(zip(found, map(list, wanted), strict=True)).items()}
            hits = sum(len(new.intersection(spans)) for new, spans in zip(changed, found, strict=True))
            learned = f"{hits} of the {sum(map(len, changed))} changed spans"
            print(f"  {model:10} overall F1 {f1['overall']:.3f}, {label} {f1[label]:.3f}; {learned}")


if __name__ == "__main__":
    typer.run(main)
