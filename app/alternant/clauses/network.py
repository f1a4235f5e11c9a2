"""The pretrained part of the clause model: an encoder, and the layers on its vectors for runs of words."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from alternant.language.encoder import Encoder

WEIGHTS = Path(__file__).parent / "weights"

Floats = NDArray[np.float32]


class Network:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with np.load(folder / "spans.npz") as arrays:
            self.labels: Floats = arrays["labels"]
            self.phrases: Floats = arrays["phrases"]

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self._folder)


SHIPPED = Network(WEIGHTS)
# A last layer means nothing on another encoder's vectors, so the networks stay on which users have retrained one.
NETWORKS = (SHIPPED, Network(WEIGHTS / "0.1"))
