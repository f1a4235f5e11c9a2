"""Train the clause model and write it into the package."""

import random
from pathlib import Path
from typing import Annotated

import torch
import typer

from alternant.clauses.chart import WEIGHTS
from training.clauses.augment import Augmenter
from training.clauses.examples import Example, treebank
from training.clauses.export import export
from training.clauses.fit import fit
from training.clauses.network import Network, tokenizer
from training.clauses.silver import from_parse
from training.dative.teacher import cached_parses

SILVER_A_ROUND, MADE_A_ROUND, ROUNDS = 12_500, 1_500, 2


def mixed_rounds(gold: list[Example], silver: list[Example]) -> list[list[Example]]:
    """The gold sentences come back in each round; the others are new as long as they last."""
    random.Random(0).shuffle(silver)
    augmenter, repeated = Augmenter(gold + silver, seed=0), silver * ROUNDS
    return [
        gold + repeated[number * SILVER_A_ROUND :][:SILVER_A_ROUND] + augmenter.make(MADE_A_ROUND)
        for number in range(ROUNDS)
    ]


def main(
    trees: Annotated[Path, typer.Argument(help="A folder of EWT_*.conllu files.")],
    evaluation: Annotated[Path, typer.Argument(help="JSON Lines of the sentences to keep out of training.")],
    parses: Annotated[list[Path], typer.Argument(help="Folders of parses by training.dative.teacher.")],
) -> None:
    torch.manual_seed(0)
    gold = treebank(trees, evaluation).training
    docs = {text: doc for folder in parses for text, doc in cached_parses(folder).items()}
    silver = [example for doc in docs.values() if (example := from_parse(doc))]
    network = Network()
    fit(network, [gold] * 4, tokenizer(), rate=3e-4)
    fit(network, mixed_rounds(gold, silver), tokenizer(), rate=2.5e-4)
    export(network, WEIGHTS)


if __name__ == "__main__":
    typer.run(main)
