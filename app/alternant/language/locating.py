"""Finding the phrases of a table's row in its sentence."""

import re
from itertools import islice

from alternant.corpus.document import Span
from alternant.language.words import plain

_MOST_PLACES = 12  # of one phrase in one sentence


class Letters:
    """A sentence without its spaces and capitals, since tables often hold phrases as a tokeniser split them."""

    def __init__(self, sentence: str) -> None:
        self._sentence = sentence
        self._places = [place for place, letter in enumerate(sentence) if not letter.isspace()]
        self._letters = _squeezed(sentence)

    def find(self, phrase: str) -> list[Span]:
        """Where the phrase stands as whole words."""
        wanted = _squeezed(phrase)
        starts = (match.start() for match in re.finditer(f"(?={re.escape(wanted)})", self._letters) if wanted)
        spans = (Span(self._places[start], self._places[start + len(wanted) - 1] + 1) for start in starts)
        return list(islice((span for span in spans if not any(map(self._is_in_word, span))), _MOST_PLACES))

    def _is_in_word(self, edge: int) -> bool:
        return 0 < edge < len(self._sentence) and self._sentence[edge - 1 : edge + 1].isalpha()


def _squeezed(text: str) -> str:
    return "".join(letter.lower()[0] for letter in plain(text) if not letter.isspace())
