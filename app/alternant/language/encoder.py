"""A small transformer in ONNX with its WordPiece tokenizer, on one thread: the workers are processes."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

Inputs = Mapping[str, Sequence[int]]  # the graph's input names -> one value per token


class Encoder:
    """Reads `encoder.onnx` and `tokenizer.json` from a folder. The graph takes int64 inputs of (batch, tokens)."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The fused layer norm is several times slower than its two parts.
        self._session = onnxruntime.InferenceSession(
            folder / "encoder.onnx", options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def run(self, sequences: Sequence[Inputs], batch_size: int = 1) -> list[list[np.ndarray]]:
        """Each sequence's outputs, without the batch axis. Only equal lengths share a batch, so none is padded.

        An int8 graph scales its activations per batch: with `batch_size` above 1, results depend a little on company.
        """
        lengths = [len(next(iter(sequence.values()))) for sequence in sequences]
        results: list[list[np.ndarray]] = [[] for _ in sequences]
        for _, group in groupby(sorted(range(len(lengths)), key=lengths.__getitem__), key=lengths.__getitem__):
            alike = list(group)
            for start in range(0, len(alike), batch_size):
                batch = alike[start : start + batch_size]
                feed = {name: np.array([sequences[n][name] for n in batch], np.int64) for name in sequences[batch[0]]}
                for n, *outputs in zip(batch, *self._session.run(None, feed), strict=True):
                    results[n] = outputs
        return results
