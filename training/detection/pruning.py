"""Make the encoder's layers thinner, by dropping the attention heads and the neurons that others can stand in for.

The method is the optimal brain surgeon's, applied to one product at a time.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from training.bert import Layer

_RIDGE = 0.003  # of the inputs' mean variance


@torch.no_grad()
def prune(layer: Layer, heads: int, neurons: int, run: Callable[[], object]) -> None:
    """`run` sends typical text through the network that the layer is in."""
    kept = _narrow(layer.mix, _inputs(layer.mix, run), heads, layer.head_width)
    width = layer.heads * layer.head_width
    _keep_outputs(layer.project, torch.cat([kept, kept + width, kept + 2 * width]))
    layer.heads = heads
    _keep_outputs(layer.widen, _narrow(layer.narrow, _inputs(layer.narrow, run), neurons, 1))


def _inputs(product: nn.Linear, run: Callable[[], object]) -> Tensor:
    seen: list[Tensor] = []
    with product.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].flatten(0, -2).float())):
        run()
    return torch.cat(seen)


def _narrow(product: nn.Linear, inputs: Tensor, groups: int, size: int) -> Tensor:
    """Keep so many groups of the product's inputs, with the weights that come closest to its outputs. Gives those."""
    covariance, mean = inputs.T.cov().double(), inputs.mean(0)
    inverse = (covariance + _RIDGE * covariance.diag().mean() * torch.eye(len(covariance))).inverse()
    weight = product.weight.double()
    left = torch.arange(len(inverse)).reshape(-1, size)
    while len(left) > groups:
        columns = weight.T[left]
        costs = (torch.linalg.solve(inverse[left[:, :, None], left[:, None]], columns) * columns).sum((1, 2))
        cheapest = costs.argmin()
        dropped, left = left[cheapest], left[torch.arange(len(left)) != cheapest]
        shares = torch.linalg.solve(inverse[dropped][:, dropped], inverse[dropped])
        weight.addmm_(weight[:, dropped], shares, alpha=-1)
        inverse.addmm_(inverse[:, dropped], shares, alpha=-1)
    kept = left.flatten()
    product.bias += (product.weight - weight.float()) @ mean
    product.weight = nn.Parameter(weight[:, kept].float())
    return kept


def _keep_outputs(product: nn.Linear, kept: Tensor) -> None:
    product.weight, product.bias = nn.Parameter(product.weight[kept]), nn.Parameter(product.bias[kept])
