"""Fit the screen. Its word vectors are a learned projection of the encoder's, so it knows words that it never saw."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from alternant.alternations.dative.learned.screen import ANY_VERB, SLOTS, SPECIAL, UNKNOWN, neighbours, numbered
from alternant.corpus.document import Span

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HIDDEN, BATCH = 24, 128, 512
OWN_VECTORS = 1500  # the commonest words, whose grammar the pretrained vectors hardly show

Labelled = tuple[str, Span, float]  # a sentence, a verb in it, and how surely it should pass


class Network(nn.Module):
    def __init__(self, pretrained: torch.Tensor) -> None:
        super().__init__()
        self.pretrained = pretrained / pretrained.std()
        self.project = nn.Linear(pretrained.shape[1], WIDTH, bias=False)
        self.own = nn.Embedding(OWN_VECTORS + 1, WIDTH, padding_idx=OWN_VECTORS)
        self.own.weight.data *= 0.1
        self.hidden, self.output = nn.Linear(SLOTS * WIDTH, HIDDEN), nn.Linear(HIDDEN, 1)
        self.dropout = nn.Dropout(0.1)

    def vectors(self, words: torch.Tensor) -> torch.Tensor:
        return self.project(self.pretrained[words]) + self.own(words.clamp(max=OWN_VECTORS))

    def forward(self, table: torch.Tensor) -> torch.Tensor:
        words, places = table.unique(return_inverse=True)
        flat = nn.functional.embedding(places, self.vectors(words)).flatten(1)
        return self.output(self.hidden(self.dropout(flat)).relu())[:, 0]


def train_screen(labelled: Sequence[Labelled], path: Path, epochs: int = 4) -> None:
    chance = random.Random(0)
    torch.manual_seed(0)
    contexts = [
        _in_company(sentence, verb, chance.choice(labelled)[0], chance)
        for _ in range(2)
        for sentence, verb, _ in labelled
    ]
    targets = torch.tensor([target for *_, target in labelled] * 2)
    words, pretrained = _vocabulary(Counter(word for context in contexts for word in context))
    numbers = {word: n for n, word in enumerate(words)}
    verbs = frozenset(
        verb for verb, count in Counter(c[0] for c in contexts).items() if count >= 40 and verb in numbers
    )
    table = torch.from_numpy(numbered(contexts, numbers, verbs))

    network = Network(pretrained)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(table)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=len(batches))
    for batch in batches:
        rows = table[batch]
        rows[torch.rand(rows.shape) < 0.02] = numbers[UNKNOWN]
        rows[torch.rand(len(rows)) < 0.15, 0] = numbers[ANY_VERB]
        nn.functional.binary_cross_entropy_with_logits(network(rows), targets[batch]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()

    arrays = {"vectors": network.vectors(torch.arange(len(words)))}
    for name, layer in {"hidden": network.hidden, "output": network.output}.items():
        arrays |= {name: layer.weight, f"{name}_bias": layer.bias}
    halves = {name: array.detach().half().numpy() for name, array in arrays.items()}
    np.savez_compressed(path, words="\n".join(words), verbs=" ".join(sorted(verbs)), **halves)


def _in_company(sentence: str, verb: Span, other: str, chance: random.Random) -> list[str]:
    """In running text a sentence has neighbours, and in a transcript it may have no punctuation."""
    before, after = sentence[: verb.start], sentence[verb.end :]
    before, after = chance.choice(["", f"{other} "]) + before, after + chance.choice(["", f" {other}"])
    if chance.random() < 0.25:
        before, after = (part.translate(str.maketrans('.,;:?!"', " " * 7)) for part in (before, after))
    text = before + verb.of(sentence) + after
    return neighbours(text, Span(len(before), len(text) - len(after)), Span(0, len(text)))


def _vocabulary(counts: Counter[str]) -> tuple[list[str], torch.Tensor]:
    """The encoder's whole words that the text has, the commonest first."""
    known = AutoTokenizer.from_pretrained(BASE).get_vocab()
    words = [word for word, _ in counts.most_common() if word in known]
    table = AutoModel.from_pretrained(BASE).embeddings.word_embeddings.weight.detach()
    vectors = table[[known[word] for word in words]]
    return [*SPECIAL, *words], torch.cat([torch.zeros(len(SPECIAL), table.shape[1]), vectors - vectors.mean(0)])
