"""Examples as padded tensors, and what the network makes of them."""

import random
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

from alternant.language.pieces import Pieces, Speller
from training.bert import quick_precision
from training.detection.example import Anchor, Example
from training.detection.network import COLUMNS, NEVER, Network, base_tokenizer
from training.detection.scheme import TASKS

PIECES_PER_BATCH, MOST_WORDS = 1000, 90


class AtAnchors(NamedTuple):
    """Of one alternation. The tensors have a row for each anchor."""

    anchors: list[Anchor]
    right: Tensor  # for each part, the words among which its label has its head
    pointers: Tensor
    answers: tuple[Tensor, ...]  # the scores for each question


class Outputs(NamedTuple):
    """For each sentence and word. Place 0 stands for what lies outside."""

    states: Tensor
    columns: dict[str, Tensor]
    links: Tensor  # sentences × words × kinds × words
    is_word: Tensor
    at_anchors: dict[str, AtAnchors]

    def relations(self, heads: Tensor) -> Tensor:
        of_head = self.columns["head's relation"][torch.arange(len(heads))[:, None], heads]
        return self.columns["own relation"] + of_head


class Batch(NamedTuple):
    examples: list[Example]
    pieces: list[Pieces]

    def through(self, network: Network) -> Outputs:
        ids, shapes, firsts = (padded(rows, 0) for rows in zip(*self.pieces, strict=True))
        is_word = torch.arange(firsts.shape[1]) <= torch.tensor([len(one.words) for one in self.examples])[:, None]
        with quick_precision():
            states, scores, links = network.encoder(ids, shapes, firsts, ids > 0)
        columns = dict(zip(COLUMNS, scores.float().split(list(COLUMNS.values()), -1), strict=True))
        links = links.float().masked_fill(~is_word[:, None, None], NEVER).transpose(1, 2)
        states = states.float()
        names = sorted({anchor.alternation for example in self.examples for anchor in example.anchors})
        at_anchors = {name: self._at_anchors(network, name, states, is_word) for name in names}
        return Outputs(states, columns, links, is_word, at_anchors)

    def _at_anchors(self, network: Network, name: str, states: Tensor, is_word: Tensor) -> AtAnchors:
        task, examples = TASKS[name], self.examples
        rows = [row for row, example in enumerate(examples) for one in example.anchors if one.alternation == name]
        anchors = [anchor for example in examples for anchor in example.anchors if anchor.alternation == name]
        places = [anchor.parts.get(part, range(0)) for anchor in anchors for part in task.parts]
        right = inside(places, states.shape[1]).reshape(len(anchors), len(task.parts), -1)
        is_given = torch.tensor([anchor.is_given for anchor in anchors])[:, None, None]
        allowed = torch.where(is_given, right, is_word[rows][:, None])
        words = torch.tensor([anchor.word + 1 for anchor in anchors])
        pointers, scores = network.tasks[name](states.index_select(0, torch.tensor(rows)), words, allowed)
        return AtAnchors(anchors, right, pointers, scores.split(list(map(len, task.questions.values())), 1))


def batched(examples: Iterable[Example], chance: random.Random) -> list[Batch]:
    """Sentences of like length together, so that little is padding."""
    spelled = [
        (example, _speller().pieces(word.text for word in example.words))
        for example in examples
        if 0 < len(example.words) <= MOST_WORDS
    ]
    batches = [Batch([], [])]
    for example, pieces in sorted(spelled, key=lambda pair: len(pair[1].ids) + chance.random()):
        if (len(batches[-1].pieces) + 1) * len(pieces.ids) > PIECES_PER_BATCH:
            batches.append(Batch([], []))
        batches[-1].examples.append(example)
        batches[-1].pieces.append(pieces)
    chance.shuffle(batches)
    return batches


def padded(rows: Sequence[list], padding: object) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [padding] * (longest - len(row)) for row in rows])


def inside(ranges: Sequence[range], length: int) -> Tensor:
    edges, places = torch.tensor([(words.start, words.stop) for words in ranges]), torch.arange(length) - 1
    return (places >= edges[:, :1]) & (places < edges[:, 1:])


@cache
def _speller() -> Speller:
    return Speller(base_tokenizer())
