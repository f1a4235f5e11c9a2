"""The loss of a batch. Each example teaches only what its sources know."""

from collections.abc import Sequence
from itertools import starmap

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from training.detection.batches import AtAnchors, Batch, Outputs, inside, padded
from training.detection.example import Anchor, Example, Shares
from training.detection.network import NEVER
from training.detection.scheme import FRAME, NONE, QUALITIES, RELATIONS, TAGS, TASKS

UNKNOWN = -100
# Against an answer at an anchor. Every word has a tag and links, so each counts for little.
PER_WORD, PER_POINTER, PER_EDGE, PER_LABELLED_EDGE = 0.1, 0.5, 0.3, 1.2
_TAG, _RELATION = ({name: number for number, name in enumerate(names)} for names in (TAGS, RELATIONS))


def against_labels(batch: Batch, outputs: Outputs) -> dict[str, Tensor]:
    losses = {name: _at_anchors(at_anchors) for name, at_anchors in outputs.at_anchors.items()}
    losses["qualities"] = _qualities(batch.examples, outputs.columns)
    losses["phrases"] = _phrases(batch.examples, outputs.links)
    return losses | _grammar(batch.examples, outputs)


def _phrases(examples: Sequence[Example], links: Tensor) -> Tensor:
    known = [
        (row, head + 1, words.start + 1, words.stop)
        for row, example in enumerate(examples)
        for head, words in example.labelled_phrases().items()
    ]
    table = torch.tensor(known, dtype=torch.long).reshape(-1, 4)
    return PER_LABELLED_EDGE * _summed(links[table[:, 0], table[:, 1], 1:], table[:, 2:])


def _grammar(examples: Sequence[Example], outputs: Outputs) -> dict[str, Tensor]:
    nothing = (UNKNOWN,) * 5
    targets = padded([[nothing, *_word_targets(example, nothing)] for example in examples], nothing)
    tags, relations, heads = targets[..., 0], targets[..., 1], targets[..., 2]
    pairs = [(outputs.columns["tag"], tags), (outputs.relations(heads.clamp(min=0)), relations)]
    pairs.append((outputs.links, targets[..., 2:]))
    is_role = padded([[False, *_role_heads(example)] for example in examples], False)
    edges = outputs.links[is_role][:, 1:], targets[is_role][:, 3:]
    return {"grammar": PER_WORD * sum(starmap(_summed, pairs)), "edges": PER_EDGE * _summed(*edges)}


def _summed(scores: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(scores.flatten(0, -2), targets.flatten(), reduction="sum")


def _role_heads(example: Example) -> list[bool]:
    """For each word, whether it heads an object or a dative's phrase. Their edges are the hardest, and count more."""
    datives = (one for one in example.anchors if one.alternation == "dative" and one.chance(FRAME, NONE) < 0.7)
    heads = {words.start for anchor in datives for words in anchor.parts.values() if len(words) == 1}
    return [index in heads or word.relation == "dobj" for index, word in enumerate(example.words)]


def _word_targets(example: Example, nothing: tuple[int, ...]) -> list[tuple[int, ...]]:
    """A tag, a relation and three links for each word. Places count from 1."""
    return [
        (_TAG[word.tag], _RELATION[word.relation], word.head + 1, phrase.start + 1, phrase.stop)
        if word.tag in _TAG and word.relation in _RELATION
        else nothing
        for word, phrase in zip(example.words, example.phrases(), strict=True)
    ]


def _qualities(examples: Sequence[Example], columns: dict[str, Tensor]) -> Tensor:
    loss = torch.zeros(())
    for question, levels in QUALITIES.items():
        known = [
            (row, quality)
            for row, example in enumerate(examples)
            for quality in example.qualities
            if quality.question == question
        ]
        if known:
            rows = [row for row, _ in known]
            within = inside([quality.words for _, quality in known], columns["salience"].shape[1])
            weights = columns["salience"][rows].masked_fill(~within[..., None], NEVER).softmax(1)
            targets = torch.tensor([_in_order(quality.shares, levels) for _, quality in known])
            loss = loss + cross_entropy((weights * columns[question][rows]).sum(1), targets, reduction="sum")
    return loss


def _at_anchors(outputs: AtAnchors) -> Tensor:
    right = outputs.right
    loss = -PER_POINTER * outputs.pointers.masked_fill(~right, NEVER).logsumexp(-1)[right.any(-1)].sum()
    targets = torch.tensor([_answers(anchor) for anchor in outputs.anchors])
    return loss - (targets * torch.cat([scores.log_softmax(1) for scores in outputs.answers], 1)).sum()


def _answers(anchor: Anchor) -> list[float]:
    questions = TASKS[anchor.alternation].questions.items()
    return [share for question, levels in questions for share in _in_order(anchor.answers.get(question, {}), levels)]


def _in_order(shares: Shares, levels: Sequence[str]) -> list[float]:
    return [float(shares.get(level, 0)) for level in levels]
