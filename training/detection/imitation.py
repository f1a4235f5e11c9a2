"""The loss by which the thin network learns to read a sentence as the wide one does."""

import torch
from torch import Tensor
from torch.nn.functional import kl_div

from training.detection.batches import Batch, Outputs
from training.detection.network import Network
from training.detection.scheme import QUALITIES

_SOFTENED = 2.0  # the runners-up say more about a word than the winner alone
_PER_WORD, _PER_QUALITY, _PER_STATE, _PER_ANSWER = 0.1, 0.01, 0.5, 0.3


def against_wide(wide: Network, batch: Batch, outputs: Outputs) -> dict[str, Tensor]:
    with torch.no_grad():
        wanted = batch.through(wide)
    heads = wanted.links[:, :, 0].argmax(-1)
    rows = wanted.is_word & (torch.arange(heads.shape[1]) > 0)

    def in_column(name: str) -> Tensor:
        return _gap(outputs.columns[name][rows], wanted.columns[name][rows])

    relations = _gap(outputs.relations(heads)[rows], wanted.relations(heads)[rows])
    states = (outputs.states - wanted.states)[wanted.is_word].square().mean(-1).sum() / wanted.states[rows].var()
    answers = (
        _gap(given, target)
        for name, at_anchors in outputs.at_anchors.items()
        for given, target in zip(at_anchors.answers, wanted.at_anchors[name].answers, strict=True)
    )
    return {
        "like grammar": _PER_WORD * (in_column("tag") + relations + _gap(outputs.links[rows], wanted.links[rows])),
        "like qualities": _PER_QUALITY * sum(map(in_column, QUALITIES)),
        "like states": _PER_STATE * states,
        "like answers": _PER_ANSWER * sum(answers, torch.zeros(())),
    }


def _gap(given: Tensor, target: Tensor) -> Tensor:
    given, target = ((scores / _SOFTENED).log_softmax(-1) for scores in (given, target))
    return kl_div(given, target, reduction="sum", log_target=True) * _SOFTENED**2
