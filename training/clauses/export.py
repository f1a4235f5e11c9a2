"""The trained network as the files that are shipped."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from training.clauses.network import Network, tokenizer


def export(network: Network, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    tokenizer().save(str(folder / "tokenizer.json"), pretty=False)
    with TemporaryDirectory() as scratch:
        full = Path(scratch) / "encoder.onnx"
        axes = {name: {0: "batch", 1: "pieces"} for name in ("input_ids", "edges")}
        example = (torch.ones(1, 9, dtype=torch.int64),)
        torch.onnx.export(
            network.eval(),
            example,
            full,
            input_names=["input_ids"],
            output_names=["edges"],
            dynamic_axes=axes,
            dynamo=False,
        )
        quantize_dynamic(
            full,
            folder / "encoder.onnx",
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # seven bits, since eight overflow on processors without VNNI
            weight_type=QuantType.QInt8,
        )
    layers = {"labels": network.labels, "phrases": network.phrases}
    arrays = {name: torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy() for name, layer in layers.items()}
    np.savez(folder / "spans.npz", **arrays)
