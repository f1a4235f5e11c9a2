"""Changes that keep an example's labels true: the other variant, a cut, and a transcript's lack of punctuation.

With both variants of one sentence, the construction says less about what its phrases are like.
"""

import random
from dataclasses import replace

from training.detection.example import OUTSIDE, Anchor, Example, Word
from training.detection.scheme import FRAME, NONE, TASKS

_SWAPPED = {"PP": 0.3, "DO": 0.15, "of": 0.2, "s": 0.25, "joined": 0.25, "split": 0.15}
_AS_TRANSCRIPT, _CUT, _REVERSED, _UNTO = 0.13, 0.3, 0.12, 0.03
_PAUSED, _FRONTED = 0.06, 0.15
_MARGIN = 6  # words


def varied(example: Example, other: Example, chance: random.Random) -> Example:
    anchors = [anchor for anchor in example.anchors if _is_plain(anchor)]
    if anchors and chance.random() < _SWAPPED[(anchor := chance.choice(anchors)).variant]:
        example = _Swap(example, anchor).swapped(chance) or example
    if chance.random() < _PAUSED:
        example = _paused(example, chance)
    if chance.random() < _AS_TRANSCRIPT:
        return _as_transcript(example, other, chance)
    if len(example.words) > 14 and chance.random() < _CUT:
        cut = chance.randrange(1, len(example.words) // 2)
        return _cut(example, chance.choice([range(cut, len(example.words)), range(len(example.words) - cut)]))
    return example


def _paused(example: Example, chance: random.Random) -> Example:
    """With a dash after an anchor. In a punctuated transcript the product cannot tell that it is only a pause."""
    length = len(example.words)
    place = chance.choice(example.anchors).word + chance.randrange(1, 6) if example.anchors else length
    if place >= length or not (example.is_word(place - 1) and example.is_word(place)):
        return example
    dash = Word(chance.choice(["--", "–", "-", "-"]))
    return replace(example, words=[*example.words, dash]).rearranged([*range(place), length, *range(place, length)])


def _cut(example: Example, kept: range) -> Example:
    """The product cuts a long sentence too, but never close to an anchor."""
    start = kept.start + _MARGIN if kept.start else 0
    stop = kept.stop - _MARGIN if kept.stop < len(example.words) else kept.stop
    return replace(example, anchors=[one for one in example.anchors if start <= one.word < stop]).rearranged(kept)


def _is_plain(anchor: Anchor) -> bool:
    """A sure instance, whose heads are known, and that no filter excludes."""
    flags = (name for name in TASKS[anchor.alternation].questions if name not in ("relevant", "question", "imperative"))
    has_heads = [len(words) for words in anchor.parts.values()] == [1, 1]
    return has_heads and anchor.chance(FRAME, anchor.variant) > 0.9 and max(map(anchor.chance, flags)) < 0.1


class _Swap:
    """Rewrites one instance in its other variant, if it is simple enough."""

    def __init__(self, example: Example, anchor: Anchor) -> None:
        self.example, self.anchor = example, anchor
        self.words, self.phrases = list(example.words), example.phrases()
        self.heads = {part: words.start for part, words in anchor.parts.items()}

    def swapped(self, chance: random.Random) -> Example | None:
        match self.anchor.variant:
            case "PP" if chance.random() < _FRONTED:
                return self._fronted()
            case "PP":
                return self._from_to(reverse=chance.random() < _REVERSED)
            case "DO":
                return self._from_double_object("unto" if chance.random() < _UNTO else "to")
            case "of":
                return self._from_of()
            case "s":
                return self._from_s()
        return self._moved_particle()

    def _from_to(self, *, reverse: bool) -> Example | None:
        recipient, theme = (self.phrases[self.heads[role]] for role in ("recipient", "theme"))
        if (theme.start, recipient.start) != (self.anchor.word + 1, theme.stop + 1) or not self._is_light(recipient):
            return None
        if self.words[self.heads["theme"]].tag in ("PRP", "DT"):
            return None
        if reverse:
            return self._with("PP", range(theme.start, recipient.stop), [theme.stop, *recipient, *theme])
        self._attach(self.heads["recipient"], "dative", self.anchor.word)
        return self._with("DO", range(theme.start, recipient.stop), [*recipient, *theme])

    def _fronted(self) -> Example | None:
        """As in "To his son he gave the farm"."""
        recipient, first = self.phrases[self.heads["recipient"]], self.words[0]
        to = recipient.start - 1
        is_simple = self.words[self.anchor.word].relation == "ROOT" and first.relation in ("nsubj", "det", "poss")
        if not (is_simple and self.anchor.word + 1 < to and self.words[to].text == "to"):
            return None
        if first.text.istitle():
            self.words[to] = self.words[to]._replace(text="To")
            self.words[0] = (
                first if first.tag == "NNP" or first.text == "I" else first._replace(text=first.text.lower())
            )
        return self._with("PP", range(recipient.stop), [to, *recipient, *range(to)])

    def _from_double_object(self, link: str) -> Example | None:
        recipient, theme = (self.phrases[self.heads[role]] for role in ("recipient", "theme"))
        if (recipient.start, theme.start) != (self.anchor.word + 1, recipient.stop) or not self._is_light(theme):
            return None
        to = self._add(Word(link, "IN", "dative", self.anchor.word))
        self._attach(self.heads["recipient"], "pobj", to)
        return self._with("PP", range(recipient.start, theme.stop), [*theme, to, *recipient])

    def _from_of(self) -> Example | None:
        marker, (owner, owned) = self.anchor.word, self.heads.values()
        possessor, whole = self.phrases[owner], self.phrases[owned]
        has_article = self.words[whole.start].text == "the"
        if not (has_article and owned + 1 == marker == possessor.start - 1 == owner - len(possessor)):
            return None
        self.words[marker] = Word("'" if self.words[owner].tag == "NNS" else "'s", "POS", "case", owner)
        self._attach(owner, "poss", owned)
        return self._with(
            "s", range(whole.start, possessor.stop), [*possessor, marker, *range(whole.start + 1, marker)]
        )

    def _from_s(self) -> Example | None:
        marker, (owner, owned) = self.anchor.word, self.heads.values()
        possessor = range(self.phrases[owner].start, marker)
        if self.phrases[owned] != range(possessor.start, owned + 1) or not possessor.start or owned < marker:
            return None
        self.words[marker] = Word("of", "IN", "prep", owned)
        self._attach(owner, "pobj", marker)
        article = self._add(Word("the", "DT", "det", owned))
        return self._with("of", self.phrases[owned], [article, *range(marker + 1, owned + 1), marker, *possessor])

    def _moved_particle(self) -> Example | None:
        particle, (verb, head) = self.anchor.word, self.heads.values()
        words = self.phrases[head]
        if self.words[head].tag == "PRP" or not self._is_light(words):
            return None
        if (particle, words.start) == (verb + 1, verb + 2):
            return self._with("split", range(particle, words.stop), [*words, particle])
        if (words.start, particle) == (verb + 1, words.stop):
            return self._with("joined", range(words.start, particle + 1), [particle, *words])
        return None

    def _is_light(self, words: range) -> bool:
        return len(words) <= 5 and not any(self.words[word].tag.startswith(("VB", "W", "TO", ",")) for word in words)

    def _add(self, word: Word) -> int:
        self.words.append(word)
        return len(self.words) - 1

    def _attach(self, word: int, relation: str, head: int) -> None:
        self.words[word] = self.words[word]._replace(relation=relation, head=head)

    def _with(self, variant: str, stretch: range, order: list[int]) -> Example:
        frame = self.anchor.answers[FRAME]
        shares = {variant: frame[self.anchor.variant], NONE: frame.get(NONE, 0)}
        changed = replace(self.anchor, variant=variant).answered({FRAME: shares})
        anchors = [changed if anchor is self.anchor else anchor for anchor in self.example.anchors]
        whole = [*range(stretch.start), *order, *range(stretch.stop, len(self.example.words))]
        return Example(self.words, anchors, self.example.qualities).rearranged(whole)


def _as_transcript(example: Example, other: Example, chance: random.Random) -> Example:
    """In lower case without punctuation, and run together with part of another sentence."""
    first, second = (example, other) if chance.random() < 0.7 else (other, example)
    shift = len(first.words)

    def shifted(words: range) -> range:
        return range(words.start + shift, words.stop + shift)

    later_words = [word if word.head == OUTSIDE else word._replace(head=word.head + shift) for word in second.words]
    later_anchors = [anchor.moved(anchor.word + shift, shifted) for anchor in second.anchors]
    joined = Example(
        [word._replace(text=word.text.lower()) for word in [*first.words, *later_words]],
        [*first.anchors, *later_anchors],
        [*first.qualities, *(quality._replace(words=shifted(quality.words)) for quality in second.qualities)],
    )
    end = len(joined.words)
    kept = range(min(shift + chance.randrange(6, 16), end)) if first is example else range(max(shift - 12, 0), end)
    stretch = _cut(joined, kept)
    return stretch.rearranged(list(filter(stretch.is_word, range(len(stretch.words)))))
