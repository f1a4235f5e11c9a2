"""From the wide network to the thin one that is shipped."""

import random
from collections.abc import Sequence
from copy import deepcopy

from torch import Tensor

from training.detection.batches import Batch, Outputs, batched
from training.detection.example import Example
from training.detection.fit import Schedule, fit
from training.detection.imitation import against_wide
from training.detection.losses import against_labels
from training.detection.network import Network
from training.detection.pruning import prune

HEADS, NEURONS = 6, 448  # in each layer, of 12 and 1536
SCHEDULE = Schedule(epochs=6, rate=3.5e-4, fresh_rate=1)
_PRUNED_ON = 1500  # sentences


def shrunk(wide: Network, examples: Sequence[Example]) -> Network:
    thin, chance = deepcopy(wide.eval()), random.Random(0)
    typical = batched(chance.sample(examples, _PRUNED_ON), chance)
    for layer in thin.encoder.layers:
        prune(layer, HEADS, NEURONS, lambda: [batch.through(thin) for batch in typical])

    def losses(batch: Batch, outputs: Outputs) -> dict[str, Tensor]:
        return against_labels(batch, outputs) | against_wide(wide, batch, outputs)

    fit(thin, examples, losses, SCHEDULE)
    return thin
