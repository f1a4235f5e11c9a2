"""An annotation: a text as one scheme cut it into tokens and tagged them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

UNKNOWN = "_"  # no tag: none given, or none that a mapping can give

ICE_DITTO = re.compile(r"(.+?):\d+/\d+")  # N(prop,sing):1/2 N(prop,sing):2/2
FIRST_CLAWS_DITTO = re.compile(r"(.+)([2-9])1")  # II31 II32 II33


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

    def tokens(self, start: int, end: int) -> list[tuple[str, str]]:
        return list(zip(self.words[start:end], self.tags[start:end], strict=True))

    @cached_property
    def bare_tags(self) -> list[str]:
        """The tags without ditto numbers, which say only that several words share one tag."""
        distinct = set(self.tags)
        bare = {tag: ditto[1] for tag in distinct if (ditto := ICE_DITTO.fullmatch(tag))}
        tags = [bare.get(tag, tag) for tag in self.tags] if bare else list(self.tags)
        # Other tagsets end tags in digits too, so a CLAWS ditto is known by its whole series.
        series = {
            tag: (ditto[1], [f"{ditto[1]}{ditto[2]}{k + 1}" for k in range(int(ditto[2]))])
            for tag in distinct
            if (ditto := FIRST_CLAWS_DITTO.fullmatch(tag))
        }
        for i in [i for i, tag in enumerate(tags) if tag in series] if series else ():
            base, expected = series[self.tags[i]]
            if tags[i : i + len(expected)] == expected:
                tags[i : i + len(expected)] = [base] * len(expected)
        return tags
