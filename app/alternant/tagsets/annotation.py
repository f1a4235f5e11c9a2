"""An annotation: a text as one scheme cut it into tokens and tagged them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Annotation:
    words: Sequence[str]
    tags: Sequence[str]
    sentence_starts: Sequence[int] = (0,)  # the index of each sentence's first token
    tagset: str = ""

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def of(cls, sentences: Iterable[Iterable[tuple[str, str]]], tagset: str = "") -> Self:
        """From sentences of (word, tag)."""
        words: list[str] = []
        tags: list[str] = []
        starts = []
        for sentence in sentences:
            start = len(words)
            for word, tag in sentence:
                words.append(word)
                tags.append(tag)
            if len(words) > start:
                starts.append(start)
        return cls(words, tags, starts, tagset)
