"""The training loop."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from training.detection.augment import varied
from training.detection.batches import Batch, Outputs, batched
from training.detection.example import Example
from training.detection.network import Network

WARMING_STEPS, COOLING = 150, 0.8  # in this last share of training the rate falls to nothing

Losses = Callable[[Batch, Outputs], dict[str, Tensor]]


class Schedule(NamedTuple):
    epochs: int
    rate: float
    fresh_rate: float  # of the weights that no earlier training has set, as a multiple


def fit(network: Network, examples: Sequence[Example], losses: Losses, schedule: Schedule) -> None:
    torch.manual_seed(0)
    network.train()
    chance, optimizer = random.Random(0), _optimizer(network, schedule)
    for epoch in range(schedule.epochs):
        drawn = [example for example in examples for copy in range(3) if chance.random() < example.share - copy]
        batches = batched((varied(example, chance.choice(examples), chance) for example in drawn), chance)
        recent: Counter[str] = Counter()
        for step, batch in enumerate(batches, 1):
            done = (epoch + (step - 0.5) / len(batches)) / schedule.epochs
            warmth = (epoch * len(batches) + step) / WARMING_STEPS
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(warmth, (1 - done) / COOLING, 1)
            parts = losses(batch, batch.through(network))
            (sum(parts.values()) / 32).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            recent.update({name: loss.item() / 200 for name, loss in parts.items()})
            if step % 200 == 0:
                means = ", ".join(f"{name} {loss:.2f}" for name, loss in recent.items())
                print(f"{done:.1%}, {time.process_time():.0f} CPU s. Losses: {means}", flush=True)
                recent.clear()


def _optimizer(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    def peak(name: str) -> float:
        if name.startswith(("encoder.layers", "encoder.places", "encoder.norm")):
            return schedule.rate
        return schedule.rate * schedule.fresh_rate * (12.5 if name.endswith("distances") else 1)  # those are scores

    trained = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for name, weight in trained if peak(name) == rate], "peak": rate}
        for rate in sorted({peak(name) for name, _ in trained})
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
