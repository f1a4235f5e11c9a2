"""A pretrained BERT layer, rebuilt for quick training and export."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

DROPOUT = 0.1
_NEVER = -1e4
_MASK_SIZE = 1 << 22


@cache
def _mask(dtype: torch.dtype) -> Tensor:
    return ((torch.rand(_MASK_SIZE) > DROPOUT) / (1 - DROPOUT)).to(dtype)


def dropped(states: Tensor, is_training: bool) -> Tensor:
    """Dropout by a random stretch of one long mask, since drawing each number anew is slow on a CPU."""
    if not is_training:
        return states
    start = int(torch.randint(_MASK_SIZE - states.numel(), ()))
    return states * _mask(states.dtype)[start : start + states.numel()].view(states.shape)


def has_bfloat16() -> bool:
    """With instructions for it, the type makes training several times as fast. Without, it is far slower."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def quick_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())


class Layer(nn.Module):
    """Its three attention projections are one product, which is quicker to train and to run."""

    def __init__(self, pretrained: nn.Module) -> None:
        super().__init__()
        attention = pretrained.attention.self
        parts = [attention.query, attention.key, attention.value]
        self.project = nn.Linear(parts[0].in_features, 3 * parts[0].out_features)
        self.project.weight.data = torch.cat([part.weight.data for part in parts])
        self.project.bias.data = torch.cat([part.bias.data for part in parts])
        self.mix, self.mix_norm = pretrained.attention.output.dense, pretrained.attention.output.LayerNorm
        self.widen, self.narrow = pretrained.intermediate.dense, pretrained.output.dense
        self.norm = pretrained.output.LayerNorm
        self.heads, self.head_width = attention.num_attention_heads, attention.attention_head_size

    def forward(self, states: Tensor, visible: Tensor | None = None) -> Tensor:
        """`visible` is false at a batch's padding."""
        batch = states.shape[0]
        projected = self.project(states).reshape(batch, -1, 3 * self.heads, self.head_width).transpose(1, 2)
        query, key, value = projected.split(self.heads, 1)
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        if visible is not None:
            scores = scores.masked_fill(~visible[:, None, None], _NEVER)
        attended = (scores.softmax(-1) @ value).transpose(1, 2).reshape(batch, -1, self.heads * self.head_width)
        mixed = self.mix(attended)
        states = self.mix_norm(states.to(mixed.dtype) + mixed)  # training stays in bfloat16, which saves many copies
        return self.norm(states + dropped(self.narrow(gelu(self.widen(states))), self.training))
