"""Train the clause model and write it into the package."""

import random
from pathlib import Path
from typing import Annotated

import torch
import typer

from alternant.clauses.network import WEIGHTS
from training.clauses.augment import Augmenter
from training.clauses.choosing import to_parse
from training.clauses.examples import Example, treebank
from training.clauses.export import export
from training.clauses.fit import fit
from training.clauses.network import Network, tokenizer
from training.clauses.silver import from_parse
from training.detection import teacher
from training.detection.corpora import running_text
from training.nltk_data import nltk_data

SILVER_A_ROUND, MADE_A_ROUND, ROUNDS = 12_500, 1_500, 4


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
    lcod: Annotated[Path, typer.Argument(help="LCOD's train.csv.")],
    cache: Annotated[Path, typer.Option(help="Keeps the teacher's parses.")],
    teacher_model: Annotated[str, typer.Option("--teacher", help="Its name, or its folder.")] = "en_core_web_trf",
) -> None:
    torch.set_num_threads(1)
    gold, sentences = treebank(trees, evaluation).training, to_parse(running_text(nltk_data(), lcod))
    teacher.parse(sentences, teacher_model, cache)
    parses = teacher.cached_parses(cache)
    silver = [example for sentence in sentences if (example := from_parse(parses[sentence]))]
    torch.manual_seed(0)
    network = Network()
    fit(network, [gold] * 4, tokenizer(), rate=3e-4)
    fit(network, mixed_rounds(gold, silver), tokenizer(), rate=2.5e-4)
    export(network, WEIGHTS)


if __name__ == "__main__":
    typer.run(main)
