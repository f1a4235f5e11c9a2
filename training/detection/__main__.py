"""Rebuild the learned method's weights on one CPU core, from public data.

python -m training.detection LCOD/train.csv --teacher EN_CORE_WEB_TRF --cache FOLDER [--stage NAME]...
"""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import torch
import typer

from alternant.alternations.dative.learned import WEIGHTS as DATIVE_WEIGHTS
from alternant.resources import PACKAGE
from alternant.tables import read_table
from training.detection import teacher
from training.detection.choosing import chosen
from training.detection.corpora import reference, running_text
from training.detection.cues import train_cues
from training.detection.examples import examples
from training.detection.export import export
from training.detection.fit import Schedule, fit
from training.detection.labelled import labels, written
from training.detection.losses import against_labels
from training.detection.network import Network
from training.detection.screens import distil_screens
from training.detection.shrinking import shrunk
from training.lcod import Row, instances
from training.nltk_data import nltk_data

STAGES = ["parse", "train", "shrink", "export", "screens", "cues"]
SCHEDULE = Schedule(epochs=8, rate=4e-4, fresh_rate=4)
READ_FOR_SCREENS = 200_000  # sentences, besides those that the encoder learned from


def main(
    lcod: Path,
    cache: Annotated[Path, typer.Option(help="Keeps the teacher's parses, and the networks.")],
    teacher_model: Annotated[str, typer.Option("--teacher", help="Its name, or its folder.")] = "en_core_web_trf",
    stage: Annotated[list[str], typer.Option(help="Run only these.")] = STAGES,
) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rows, wide, thin = read_table(lcod).rows, cache / "wide.pt", cache / "thin.pt"
    if "parse" in stage:
        teacher.parse(to_parse(rows, running_text(nltk_data(), lcod)), teacher_model, cache)
    if "train" in stage or "shrink" in stage:
        known = list(examples(teacher.cached_parses(cache), rows, labels()))
    if "train" in stage:
        network = Network()
        fit(network, known, against_labels, SCHEDULE)
        torch.save(network, wide)
    if "shrink" in stage:
        torch.save(shrunk(torch.load(wide, weights_only=False), known), thin)
    if "export" in stage:
        export(torch.load(thin, weights_only=False), PACKAGE)
    if "screens" in stage:
        at_random = random.Random(0).sample(list(running_text(nltk_data(), lcod)), READ_FOR_SCREENS)
        distil_screens(dict.fromkeys([*teacher.cached_parses(cache), *at_random]))
    if "cues" in stage:
        train_cues(list(instances(rows)), DATIVE_WEIGHTS)


def to_parse(rows: Sequence[Row], corpora: Mapping[str, str]) -> list[str]:
    """LCOD's true datives, the sentences that have a label, and a choice of others."""
    labelled = labels()
    datives = [row["sentence"] for row in rows if row["gold_relevant"] == "true"]
    sentences = [*corpora, *(row["sentence"] for row in rows)]
    with_labels = [sentence for sentence in sentences if reference(sentence) in labelled]
    return [*datives, *with_labels, *written(), *chosen(corpora)]


if __name__ == "__main__":
    typer.run(main)
