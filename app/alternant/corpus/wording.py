"""Collecting a passage's words from XML, where running text, token elements and marks alternate."""

from alternant.corpus.anonymity import stand_in
from alternant.corpus.passages import Passage
from alternant.corpus.speech import HESITATION, spoken_sentences
from alternant.corpus.words import GAP, LONGEST_PASSAGE, Word, is_word, passage_of, split_words
from alternant.corpus.xml import ELEMENT_SIZE

# What the next word does if no space comes before it.
_STAYS_APART, _JOINS_IF_PUNCTUATION, _JOINS = range(3)


class Wording:
    def __init__(self, spaces_are_written: bool) -> None:
        self._after_token = _JOINS if spaces_are_written else _JOINS_IF_PUNCTUATION
        self._characters: list[str] = []
        self._words: list[Word] = []
        self._shown: list[Word] = []  # with pauses and cut-off words: the original, for the checker
        self.size = self.marked = 0  # in characters: of the text, and of the marks
        self._next = _STAYS_APART
        self._joins_right = False

    def add_characters(self, text: str) -> None:
        self._characters.append(text)
        self.size += len(text)

    def break_line(self, *, within_word: bool) -> None:
        if not within_word:
            self._characters.append(" ")
            self.marked += 1
        elif self._characters:
            self._characters[-1] = self._characters[-1].rstrip()

    def is_full(self) -> bool:
        """For a file with no sentences or paragraphs, which must not be held whole."""
        return self.size > 10 * LONGEST_PASSAGE

    def settle(self) -> int:
        """Turn the running text so far into words, and count them."""
        if text := "".join(self._characters):
            self._characters.clear()
            if not text.isspace():
                words = split_words(text)
                words[0] = Word(words[0].text, "", self._touches(text, words[0].text))
                self._words += words
                self._shown += words
            self._next = _STAYS_APART if text[-1].isspace() else _JOINS
        return len(self._words)

    def _touches(self, text: str, first: str) -> bool:
        return not text[0].isspace() and self._next + (not is_word(first)) >= _JOINS

    def end_token(self, tag: str, join: str) -> None:
        """The characters since `settle` are one token."""
        text = "".join(self._characters)
        self._characters.clear()
        if spelling := text.strip():
            word = Word(spelling, tag, self._joins_right or join in ("left", "both") or self._touches(text, spelling))
            self._shown.append(word)
            if spelling.startswith(("--ANON", "--UNCLEAR")):  # the tagged Spoken BNC2014
                word = word._replace(text=stand_in(spelling).text)
            self._words.append(word)
            self._joins_right = join in ("right", "both")
        if text:
            self._next = _STAYS_APART if text[-1].isspace() else self._after_token

    def mark(self, description: str, word: Word | None = None) -> None:
        """Something other than speech, and the word that takes its place, if any."""
        self.settle()
        self._shown.append(Word(f"<{description}>"))
        self.marked += ELEMENT_SIZE + len(description)
        self._words += [word] if word else []
        self._next, self._joins_right = _JOINS_IF_PUNCTUATION, False

    def cut_off(self, start: int) -> None:
        self.settle()
        self._words[start:] = [HESITATION]
        if self._shown and not self._shown[-1].text.endswith("-"):
            self._shown.append(Word("-", glued=True))

    def doubt(self, start: int) -> None:
        """The transcriber's guess is kept; where there is none, something is missing."""
        if self.settle() == start:
            self.mark("unclear", GAP)

    def passages(self, speaker: str, unit: str, is_spoken: bool) -> list[Passage]:
        self.settle()
        words, shown = self._words, self._shown
        self._words, self._shown, self.size, self._next, self._joins_right = [], [], 0, _STAYS_APART, False
        self.marked = 0
        if not (shown if is_spoken else words):
            return []
        original = "" if shown == words else passage_of(shown).text
        if is_spoken:
            return list(spoken_sentences(words, speaker, unit, original))
        return [passage_of(words, speaker, unit, original)]
