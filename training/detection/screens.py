"""Fit each alternation's screen to what the encoder says.

A screen's word vectors are a learned projection of the encoder's, so it knows words that it never saw.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from transformers import AutoModel

from alternant.alternations import alternation_named
from alternant.alternations.declaration import DetectionSettings
from alternant.alternations.learned.cascade import READ_TOGETHER, Cascade
from alternant.alternations.learned.layers import Sought
from alternant.alternations.learned.screen import ANY_ANCHOR, SPECIAL, UNKNOWN, View, numbered
from alternant.corpus.document import Document, Span
from alternant.language.reading import Passage, Reading, read
from training.detection.network import BASE, base_tokenizer
from training.detection.scheme import TASKS

WIDTH, HIDDEN, BATCH, EPOCHS = 24, 128, 512, 5
OWN_VECTORS = 1500  # the commonest words, whose grammar the pretrained vectors hardly show
FAMILIAR = 40  # examples of an anchor


class Labelled(NamedTuple):
    sentence: str
    anchor: Span
    chance: float  # that it should pass


def distil_screens(sentences: Iterable[str]) -> None:
    """Each sentence is read once, for all alternations."""
    cascades: list[Cascade] = [alternation_named(name).detector(DetectionSettings("learned")) for name in TASKS]
    labelled: dict[Cascade, list[Labelled]] = {cascade: [] for cascade in cascades}
    passages = (Passage(Document("", text, ()), Span(0, len(text)), Span(0, len(text))) for text in sentences)
    while readings := read(islice(passages, READ_TOGETHER)):
        for cascade in cascades:
            labelled[cascade] += _by_encoder(cascade, readings)
    for cascade in cascades:
        np.savez_compressed(cascade.weights / "screen.npz", **_trained(labelled[cascade], cascade.view))


def _by_encoder(cascade: Cascade, readings: Sequence[Reading]) -> Iterator[Labelled]:
    sought = [Sought(reading, anchor) for reading in readings for anchor in cascade.scan(reading.parse.document)]
    for sighting in cascade.layers.look_at_all(sought):
        yield Labelled(sighting.reading.parse.document.text, sighting.span, cascade.chance(sighting))


class Network(nn.Module):
    def __init__(self, pretrained: torch.Tensor, slots: int) -> None:
        super().__init__()
        self.pretrained = pretrained / pretrained.std()
        self.project = nn.Linear(pretrained.shape[1], WIDTH, bias=False)
        self.own = nn.Embedding(OWN_VECTORS + 1, WIDTH, padding_idx=OWN_VECTORS)
        self.own.weight.data *= 0.1
        self.hidden, self.output = nn.Linear(slots * WIDTH, HIDDEN), nn.Linear(HIDDEN, 1)
        self.dropout = nn.Dropout(0.1)

    def vectors(self, words: torch.Tensor) -> torch.Tensor:
        return self.project(self.pretrained[words]) + self.own(words.clamp(max=OWN_VECTORS))

    def forward(self, table: torch.Tensor) -> torch.Tensor:
        words, places = table.unique(return_inverse=True)
        flat = nn.functional.embedding(places, self.vectors(words)).flatten(1)
        return self.output(self.hidden(self.dropout(flat)).relu())[:, 0]


def _trained(labelled: Sequence[Labelled], view: View) -> dict[str, np.ndarray | str]:
    chance = random.Random(0)
    torch.manual_seed(0)
    contexts = [_in_company(one, chance.choice(labelled).sentence, view, chance) for one in labelled]
    targets = torch.tensor([one.chance for one in labelled])
    words, pretrained = _vocabulary(Counter(word for context in contexts for word in context))
    numbers = {word: number for number, word in enumerate(words)}
    anchors = Counter(context[0] for context in contexts)
    familiar = frozenset(anchor for anchor, count in anchors.items() if count >= FAMILIAR and anchor in numbers)
    table = torch.from_numpy(numbered(contexts, numbers, familiar))

    network = Network(pretrained, table.shape[1])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(table)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=len(batches))
    for batch in batches:
        rows = table[batch]
        rows[torch.rand(rows.shape) < 0.02] = numbers[UNKNOWN]
        rows[torch.rand(len(rows)) < 0.15, 0] = numbers[ANY_ANCHOR]
        nn.functional.binary_cross_entropy_with_logits(network(rows), targets[batch]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()

    arrays = {"vectors": network.vectors(torch.arange(len(words)))}
    for name, layer in {"hidden": network.hidden, "output": network.output}.items():
        arrays |= {name: layer.weight, f"{name}_bias": layer.bias}
    halves = {name: array.detach().half().numpy() for name, array in arrays.items()}
    return halves | {"words": "\n".join(words), "anchors": " ".join(sorted(familiar))}


def _in_company(labelled: Labelled, other: str, view: View, chance: random.Random) -> list[str]:
    """In running text a sentence has neighbours, and in a transcript it may have no punctuation."""
    sentence, anchor, _ = labelled
    before, after = sentence[: anchor.start], sentence[anchor.end :]
    before, after = f"{other} " * (chance.random() < 0.8) + before, after + f" {other}" * (chance.random() < 0.8)
    if chance.random() < 0.25:
        before, after = (part.translate(str.maketrans('.,;:?!"', " " * 7)) for part in (before, after))
    text = before + anchor.of(sentence) + after
    return view.neighbours(text, Span(len(before), len(text) - len(after)))


def _vocabulary(counts: Counter[str]) -> tuple[list[str], torch.Tensor]:
    """The encoder's whole words that the text has, the commonest first."""
    known = base_tokenizer().get_vocab()
    words = [word for word, _ in counts.most_common() if word in known]
    table = AutoModel.from_pretrained(BASE).embeddings.word_embeddings.weight.detach()
    vectors = table[[known[word] for word in words]]
    return [*SPECIAL, *words], torch.cat([torch.zeros(len(SPECIAL), table.shape[1]), vectors - vectors.mean(0)])
