"""Parse a sample of MASC for training: speech, fiction, essays, letters and headings, which EWT has little of."""

import random
import re
from pathlib import Path

import typer

from training.dative.corpora import running_text
from training.dative.teacher import parse

SENTENCES = 4_000
NOT_PROSE = re.compile(r"http|www|[#@*_<>|]|ID: ")


def sample(sentences: dict[str, str]) -> list[str]:
    prose = [text for text, corpus in sentences.items() if corpus == "masc_tagged" and not NOT_PROSE.search(text)]
    return [re.sub(r"(?<=\w) ’ (?=\w)", "'", text) for text in random.Random(0).sample(prose, SENTENCES)]


def main(nltk_data: Path, lcod: Path, cache: Path, model: str = "en_core_web_trf") -> None:
    cache.mkdir(exist_ok=True)
    parse(sample(running_text(nltk_data, lcod)), model, cache)


if __name__ == "__main__":
    typer.run(main)
