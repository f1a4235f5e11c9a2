"""Batches, the loss and the training loop."""

import random
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from alternant.clauses.pieces import Pieces
from alternant.clauses.spans import LABELS, words
from training.bert import quick_precision
from training.clauses.examples import Example
from training.clauses.network import LAYERS, SYNTAX_CLASSES, Network
from training.clauses.phrases import KINDS

BATCH_PIECES, LONGEST = 400, 128
UNKNOWN, WORD_DROPOUT = 1, 0.02
# Classes are numbered as they come: only training reads them.
TAGS, *RELATIONS = (defaultdict[str, int](count().__next__) for _ in range(3))


class Encoded(NamedTuple):
    ids: Tensor
    firsts: Tensor  # for each span, the pieces at its edges
    lasts: Tensor
    labels: Tensor
    phrases: Tensor
    syntax: Tensor  # for each token: its piece, its head's piece, its relation and its tag
    silver: bool


def encode(example: Example, tokenizer: Tokenizer) -> Encoded:
    pieces, found = Pieces.of(example.text, tokenizer), words(example.text)
    firsts, lasts = pieces.edges(found)
    opens, closes = {word.start: n for n, word in enumerate(found)}, {word.end: n for n, word in enumerate(found)}
    labels = np.zeros((len(found), len(found)), dtype=np.int64)
    phrases = np.zeros((*labels.shape, len(KINDS)), dtype=bool)
    for start, end, label in example.clauses:
        labels[opens[start], closes[end]] = 1 + LABELS.index(label)
    for start, end, kind in example.phrases:
        phrases[opens[start], closes[end], KINDS.index(kind)] = True
    rows, columns = np.triu_indices(len(found))
    syntax = [
        [*pieces.at([start, head]), RELATIONS[example.silver][relation], TAGS[tag]]
        for start, head, relation, tag in example.syntax
    ]
    spans = firsts[rows], lasts[columns], labels[rows, columns], phrases[rows, columns]
    arrays = pieces.ids, *spans, np.array(syntax, dtype=np.int64).reshape(-1, 4)
    return Encoded(*map(torch.as_tensor, arrays), example.silver)


def batches(examples: Sequence[Encoded], shuffle: random.Random) -> list[list[Encoded]]:
    """Sentences of like length go together, so that little is padding."""
    made: list[list[Encoded]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.ids) + shuffle.random() * 2):
        if len(example.ids) * (len(made[-1]) + 1) > BATCH_PIECES:
            made.append([])
        made[-1].append(example)
    shuffle.shuffle(made)
    return made


def losses(network: Network, batch: list[Encoded]) -> Tensor:
    """For clauses, other phrases, heads, and relations with tags."""
    ids = torch.nn.utils.rnn.pad_sequence([example.ids for example in batch], batch_first=True)
    visible, length = ids > 0, ids.shape[1]
    ids = ids.masked_fill(torch.rand(ids.shape) < WORD_DROPOUT, UNKNOWN)
    with quick_precision():
        states = network.encode(ids, visible)
        edges, syntax = network.edges(states), network.syntax(states)
    firsts = torch.cat([example.firsts + n * length for n, example in enumerate(batch)])
    lasts = torch.cat([example.lasts + n * length for n, example in enumerate(batch)])
    spans = network.spans(edges, firsts, lasts)
    labels, phrases = torch.cat([e.labels for e in batch]), torch.cat([e.phrases for e in batch]).float()

    dependents, heads, relations, tags, silver_heads, silver_relations = syntax.float().chunk(6, -1)
    silver = torch.tensor([example.silver for example in batch])[:, None, None]
    heads, relations = silver_heads.where(silver, heads), silver_relations.where(silver, relations)
    arcs = (dependents @ heads.mT / SYNTAX_CLASSES**0.5).masked_fill(~visible[:, None, :], -1e4)
    sentence = torch.cat([torch.full((len(example.syntax),), n) for n, example in enumerate(batch)])
    piece, head, relation, tag = torch.cat([example.syntax for example in batch]).T
    parts = [
        functional.cross_entropy(network.labels(spans), labels, reduction="sum") * 2,
        functional.binary_cross_entropy_with_logits(network.phrases(spans), phrases, reduction="sum") * 0.4,
        functional.cross_entropy(arcs[sentence, piece], head, reduction="sum") * 0.6,
        functional.cross_entropy(relations[sentence, piece], relation, reduction="sum") * 0.4
        + functional.cross_entropy(tags[sentence, piece], tag, reduction="sum") * 0.3,
    ]
    return torch.stack(parts) / BATCH_PIECES


def fit(network: Network, epochs: Sequence[Sequence[Example]], tokenizer: Tokenizer, rate: float) -> None:
    shuffle = random.Random(0)
    steps = []
    for examples in epochs:
        encoded = [encode(example, tokenizer) for example in examples]
        steps += batches([example for example in encoded if len(example.ids) <= LONGEST], shuffle)

    heads = [network.out_norm, network.edges, network.labels, network.phrases, network.syntax]
    groups = [{"params": [parameter for head in heads for parameter in head.parameters()], "lr": rate * 5}]
    groups += [
        {"params": layer.parameters(), "lr": rate * 0.9 ** (LAYERS - n)} for n, layer in enumerate(network.layers)
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1 - step / len(steps)))
    network.train()
    recent = torch.zeros(4)
    for step, batch in enumerate(steps, 1):
        parts = losses(network, batch)
        network.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        recent += parts.detach()
        if step % 50 == 0:
            print(f"{step}/{len(steps)}", (recent / 50).numpy().round(3), f"{time.process_time():.0f} s", flush=True)
            recent.zero_()
    network.eval()
