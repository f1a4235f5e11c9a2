"""The encoder: MiniLM with a mark on the verb and one row of scores per word piece, and its export to int8 ONNX."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from tokenizers import Tokenizer
from torch import nn
from torch.nn.functional import dropout, gelu
from transformers import AutoModel

from alternant.alternations.dative.learned.channels import CHANNEL
from alternant.alternations.dative.learned.window import CAPITAL, MOST_PIECES, VERB

BASE = "sentence-transformers/all-MiniLM-L6-v2"
HEADS = 12
DROPOUT = 0.1


def base_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(BASE)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Layer(nn.Module):
    """A BERT layer with its three attention projections as one product, which is quicker to train and to run."""

    def __init__(self, pretrained: nn.Module) -> None:
        super().__init__()
        parts = [getattr(pretrained.attention.self, name) for name in ("query", "key", "value")]
        self.project = nn.Linear(parts[0].in_features, 3 * parts[0].out_features)
        self.project.weight.data = torch.cat([part.weight.data for part in parts])
        self.project.bias.data = torch.cat([part.bias.data for part in parts])
        self.mix, self.mix_norm = pretrained.attention.output.dense, pretrained.attention.output.LayerNorm
        self.widen, self.narrow = pretrained.intermediate.dense, pretrained.output.dense
        self.norm = pretrained.output.LayerNorm
        self.head_width = parts[0].out_features // HEADS

    def forward(self, states: torch.Tensor, padding: torch.Tensor | None) -> torch.Tensor:
        projected = self.project(states).reshape(states.shape[0], -1, 3 * HEADS, self.head_width).transpose(1, 2)
        query, key, value = projected.split(HEADS, 1)
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        weights = (scores if padding is None else scores + padding).softmax(-1)
        attended = (weights @ value).transpose(1, 2).reshape(states.shape[0], -1, HEADS * self.head_width)
        states = self.mix_norm(states + self.mix(attended))
        return self.norm(states + dropout(self.narrow(gelu(self.widen(states))), DROPOUT, self.training))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        base = AutoModel.from_pretrained(BASE)
        embeddings, width = base.embeddings, base.config.hidden_size
        self.words = embeddings.word_embeddings.requires_grad_(False)  # so unseen words stay among the seen ones
        self.places = nn.Parameter(
            embeddings.position_embeddings.weight.data[:MOST_PIECES] + embeddings.token_type_embeddings.weight.data[0]
        )
        self.marks = nn.Embedding(VERB + CAPITAL + 1, width)
        verb, capital = torch.randn(2, width) * self.words.weight.std() * torch.tensor([[0.7], [0.1]])
        self.marks.weight.data = torch.stack([torch.zeros(width), verb, capital, verb + capital])
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(Layer(layer) for layer in base.encoder.layer)
        self.scores = nn.Linear(width, len(CHANNEL))

    def forward(
        self, ids: torch.Tensor, marks: torch.Tensor, padding: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        states = self.norm(self.words(ids) + self.marks(marks) + self.places[: ids.shape[1]])
        states = dropout(states, DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, padding)
        return self.scores(states), states


def export(network: Network, folder: Path) -> None:
    """Products in 8 bits and word vectors in 4, to keep the file small."""
    ids = torch.ones(1, 9, dtype=torch.long)
    with TemporaryDirectory() as scratch:
        full, products = Path(scratch, "full.onnx"), Path(scratch, "products.onnx")
        torch.onnx.export(
            network.eval(),
            (ids, ids.clone()),
            full,
            input_names=["ids", "marks"],
            output_names=["scores", "states"],
            dynamic_axes={name: {1: "pieces"} for name in ("ids", "marks", "scores", "states")},
            opset_version=20,
            dynamo=False,
        )
        quantize_dynamic(
            full,
            products,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=["/scores/MatMul"],
            per_channel=True,
            weight_type=QuantType.QInt8,
        )
        quantizer = MatMulNBitsQuantizer(
            onnx.load(products),
            block_size=32,
            nodes_to_exclude=["/marks/Gather", "/scores/MatMul"],
            op_types_to_quantize=("Gather",),
            quant_axes=(("Gather", 1),),
        )
        quantizer.process()
        onnx.save(quantizer.model.model, folder / "encoder.onnx")
    base_tokenizer().save(str(folder / "tokenizer.json"), pretty=False)
