"""Rebuild the learned method's weights on one CPU core, from public data.

python -m training.dative LCOD/train.csv --teacher EN_CORE_WEB_TRF --cache FOLDER [--stage NAME]...
"""

import random
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer

from alternant.alternations.dative.learned import WEIGHTS
from alternant.alternations.dative.learned.cascade import probability_of
from alternant.alternations.dative.learned.reader import Place, read
from alternant.alternations.dative.learned.screen import Screen, neighbours
from alternant.corpus.document import Span
from alternant.tables import read_table
from training.dative import teacher
from training.dative.corpora import reference, running_text
from training.dative.cues import train_cues
from training.dative.example import Example
from training.dative.fit import fit
from training.dative.network import Network, export
from training.dative.screen import train_screen
from training.dative.silver import lcod_examples, model_labels, running_examples, verbs_in
from training.lcod import instances
from training.nltk_data import nltk_data

STAGES = ["parse", "encoder", "screen", "cues"]
AT_RANDOM, ROUNDS = 2_000, (10_000, 15_000, 21_000)  # sentences parsed in all, after each round
EPOCHS, LATER_EPOCHS, LATER_RATE = 3, 2, 1.2e-4
READ_FOR_SCREEN = 15_000

Verb = tuple[str, Span]


def main(
    lcod: Path,
    cache: Annotated[Path, typer.Option(help="Keeps the teacher's parses and the encoder before its export.")],
    teacher_model: Annotated[str, typer.Option("--teacher", help="Its name, or its folder.")] = "en_core_web_trf",
    stage: Annotated[list[str], typer.Option(help="Run only these.")] = STAGES,
    out: Path = WEIGHTS,
) -> None:
    torch.set_num_threads(1)
    cache.mkdir(parents=True, exist_ok=True)
    rows = read_table(lcod).rows
    if "parse" in stage:
        datives = [row["sentence"] for row in rows if row["gold_relevant"] == "true"]
        parse(datives, running_verbs(lcod), teacher_model, cache)
    if "encoder" in stage:
        network = Network()
        known = examples(lcod, cache)
        fit(network, known, EPOCHS)
        fit(network, with_more_hard_ones(known), LATER_EPOCHS, LATER_RATE, seed=1)
        torch.save(network.state_dict(), cache / "encoder.pt")
        export(network, out)
    if "screen" in stage:
        distil_screen(running_verbs(lcod), examples(lcod, cache), cache, out)
    if "cues" in stage:
        train_cues(list(instances(rows)), out)


def running_verbs(lcod: Path) -> list[Verb]:
    return [(sentence, verb) for sentence in running_text(nltk_data(), lcod) for verb, _ in verbs_in(sentence)]


def rough_odds(verbs: list[Verb], cache: Path) -> np.ndarray:
    """By the screen that chose what to parse."""
    contexts = [neighbours(sentence, verb, Span(0, len(sentence))) for sentence, verb in verbs]
    return Screen(cache / "screen0.npz").log_odds(contexts)


def parse(datives: list[str], verbs: list[Verb], model: str, cache: Path) -> None:
    """Each round fits a screen to the shapes in the parses so far, and parses what it likes best among the rest."""
    sentences = list(dict.fromkeys(sentence for sentence, _ in verbs))
    teacher.parse([*datives, *random.Random(0).sample(sentences, AT_RANDOM)], model, cache)
    for total in ROUNDS:
        parses = teacher.cached_parses(cache)
        shapes = [(found.sentence, found.verb, float(bool(found.variant))) for found in running_examples(parses)]
        train_screen(shapes, cache / "screen0.npz")
        likeliest = (verbs[n][0] for n in np.argsort(-rough_odds(verbs, cache)) if verbs[n][0] not in parses)
        teacher.parse(list(dict.fromkeys(likeliest))[: max(total - len(parses), 0)], model, cache)
    labelled = {sentence for sentence, _ in model_labels()}
    teacher.parse([sentence for sentence in sentences if reference(sentence) in labelled], model, cache)


def examples(lcod: Path, cache: Path) -> list[Example]:
    """Easy negatives, which the screen keeps from the encoder anyway, take part in few epochs."""
    parses = teacher.cached_parses(cache)
    given = [found if found.relevant else replace(found, share=0.5) for found in lcod_examples(lcod, parses)]
    taken = {(found.sentence, found.verb) for found in given}
    running = [found for found in running_examples(parses) if (found.sentence, found.verb) not in taken]
    odds = rough_odds([(found.sentence, found.verb) for found in running], cache)
    shares = np.select([odds > -4, odds > -7], [1, 0.3], 0.05)
    return given + [
        found if found.variant or found.trust > 1 else replace(found, share=share)
        for found, share in zip(running, shares, strict=True)
        if found.variant or found.relevant is not None
    ]


def with_more_hard_ones(known: list[Example]) -> list[Example]:
    """The rare kinds twice: exclusions, nominal recipients, and labelled cases that are unclear or were misparsed."""

    def is_hard(found: Example) -> bool:
        is_nominal = found.variant == "DO" and len(found.phrases[0].of(found.sentence)) > 4 if found.spans else False
        is_excluded = any(found.labels.get(name) for name in ("question", "phrasal", "coordinated"))
        return is_nominal or is_excluded or (found.trust > 1 and not (found.spans and found.relevant in (0, 1)))

    return known + [found for found in known if is_hard(found)]


def distil_screen(verbs: list[Verb], known: list[Example], cache: Path, out: Path) -> None:
    """Where nothing is known of a verb the encoder judges it, unless it is among the least likely."""
    targets = {(found.sentence, found.verb): found.relevant for found in known if found.relevant is not None}
    unknown = [verb for verb in verbs if verb not in targets]
    for n in np.argsort(-rough_odds(unknown, cache))[:READ_FOR_SCREEN]:
        sentence, verb = unknown[n]
        reading = read(Place(sentence, Span(0, len(sentence)), verb), out)
        targets[sentence, verb] = probability_of(reading.log_odds(reading.likelier_variant()))
    train_screen([(*verb, targets.get(verb, 0.0)) for verb in verbs], out / "screen.npz")


if __name__ == "__main__":
    typer.run(main)
