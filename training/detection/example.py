"""One sentence, with whatever is known of its words, its anchors and its phrases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from training.detection.scheme import FRAME, NONE

OUTSIDE = -1  # the head of a main verb, or one that was cut off

Shares = Mapping[str, float]  # of each answer; their sum is the label's weight


class Word(NamedTuple):
    text: str
    tag: str = ""  # none if the teacher has not parsed the sentence
    relation: str = ""
    head: int = OUTSIDE


@dataclass(frozen=True)
class Anchor:
    alternation: str
    word: int
    variant: str = ""  # its shape, even if it is no instance
    parts: Mapping[str, range] = field(default_factory=dict)  # where each one's head is
    answers: Mapping[str, Shares] = field(default_factory=dict)
    is_given: bool = False  # the network is told where the parts are, as when it annotates a table
    phrases: Mapping[str, range] = field(default_factory=dict)  # the parts whose edges have a label

    def chance(self, question: str, answer: str = "yes") -> float:
        shares = self.answers.get(question, {})
        return shares.get(answer, 0) / (sum(shares.values()) or 1)

    def moved(self, word: int, move: Callable[[range], range]) -> "Anchor":
        """A phrase that `move` leaves empty loses its label."""
        phrases = {part: moved for part, words in self.phrases.items() if (moved := move(words))}
        return replace(self, word=word, parts={part: move(at) for part, at in self.parts.items()}, phrases=phrases)

    def answered(self, answers: Mapping[str, Shares]) -> "Anchor":
        return replace(self, answers={**self.answers, **answers})

    def framed(self, chance: float, weight: float = 1) -> "Anchor":
        """With this chance of being an instance of its variant."""
        shares = {self.variant: chance * weight} if self.variant else {}
        return self.answered({FRAME: shares | {NONE: (1 - chance) * weight}})


class Quality(NamedTuple):
    words: range
    question: str
    shares: Shares


@dataclass(frozen=True)
class Example:
    words: Sequence[Word]
    anchors: Sequence[Anchor] = ()
    qualities: Sequence[Quality] = ()
    share: float = 1.0  # of the epochs that use it

    def rearranged(self, order: Sequence[int]) -> "Example":
        """These of its words, in this order. An anchor that loses a part is dropped, as is a phrase that is cut."""
        places = {old: new for new, old in enumerate(order)}

        def moved(words: range) -> range:
            kept = [places[word] for word in words if word in places]
            is_whole = all(word in places or not self.is_word(word) for word in words)
            return range(min(kept), max(kept) + 1) if kept and is_whole else range(0)

        anchors = [anchor.moved(places[anchor.word], moved) for anchor in self.anchors if anchor.word in places]
        qualities = [quality._replace(words=moved(quality.words)) for quality in self.qualities]
        return Example(
            [self.words[old]._replace(head=places.get(self.words[old].head, OUTSIDE)) for old in order],
            [anchor for anchor in anchors if all(anchor.parts.values())],
            [quality for quality in qualities if quality.words],
        )

    def is_word(self, index: int) -> bool:
        text = self.words[index].text
        return text in "$£%#&" or text[0].isalnum() or text[-1].isalnum() or self.words[index].tag == "POS"

    def phrases(self) -> list[range]:
        """For each word, from the first to the last word under it. A noun does not take in the next clause."""
        firsts, lasts = list(range(len(self.words))), list(range(len(self.words)))
        for index in filter(self.is_word, range(len(self.words))):
            below = index
            while (above := self.words[below].head) != OUTSIDE and not self._starts_clause(below):
                firsts[above], lasts[above] = min(firsts[above], index), max(lasts[above], index)
                below = above
        labelled = self.labelled_phrases()
        return [labelled.get(head, range(firsts[head], lasts[head] + 1)) for head in range(len(self.words))]

    def labelled_phrases(self) -> dict[int, range]:
        """By their heads."""
        return {anchor.parts[part].start: words for anchor in self.anchors for part, words in anchor.phrases.items()}

    def _starts_clause(self, index: int) -> bool:
        word = self.words[index]
        is_loose = word.relation in ("conj", "appos", "parataxis", "dep", "ccomp")
        return is_loose and word.tag.startswith("VB") and not self.words[word.head].tag.startswith("VB")


def yes(chance: float, weight: float = 1) -> Shares:
    return {"yes": chance * weight, "no": (1 - chance) * weight}


def at(index: int) -> range:
    return range(index, index + 1)
