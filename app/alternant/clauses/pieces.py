"""Text as the encoder reads it: word pieces, and the first and last piece of each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from alternant.corpus.document import Span

MAX_PIECES = 256
PLAIN = str.maketrans("‘’`´“”„«»–—…", '\'\'\'\'"""""--.')
PICTURE = regex.compile(r"[\p{So}\p{Sk}]")  # emoji are not in the vocabulary, and would hide a word that they touch


class Pieces(NamedTuple):
    ids: list[int]
    starts: NDArray[np.int64]  # in the text, of all but the two pieces that frame it

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer) -> "Pieces":
        encoding = tokenizer.encode(PICTURE.sub(" ", text.translate(PLAIN)))
        return cls(encoding.ids, np.array([start for start, _ in encoding.offsets[1:-1]], dtype=np.int64))

    def at(self, positions: Sequence[int]) -> NDArray[np.int64]:
        """The last piece that starts at or before each position. An accent has none of its own."""
        return np.searchsorted(self.starts, positions, side="right")

    def edges(self, words: Sequence[Span]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return self.at([word.start for word in words]), self.at([word.end - 1 for word in words])
