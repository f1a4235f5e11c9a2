"""A text's words by number, and where each occurs. It is built once for a document, so that asking is cheap."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import accumulate

from alternant.corpus.document import Document, Surroundings
from alternant.corpus.surroundings import REACH, WORD, stem


class Discourse:
    """Its answers are those that the whole text would give, whichever part of it this is."""

    def __init__(self, text: str, surroundings: Surroundings) -> None:
        pieces, before = WORD.split(text), WORD.findall(surroundings.before)
        self.words = [*before, *pieces[1::2], *surroundings.after.split()]
        self.stems = list(map(stem, self.words))
        self._first, self._ends = len(before), list(accumulate(map(len, pieces)))[1::2]
        self._words_earlier, counts = surroundings.words_earlier, surroundings.earlier.split()
        self._earlier = dict(zip(counts[::2], counts[1::2], strict=True))
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self.stems):
            self._places[key].append(place)

    @cached_property
    def in_lower_case(self) -> list[str]:
        return " ".join(self.words).lower().split()

    def place(self, offset: int) -> int:
        """The number of the first word that ends after this offset."""
        return self._first + bisect_right(self._ends, offset)

    def words_before(self, place: int) -> int:
        return self._words_earlier + place

    def count(self, key: str, place: int) -> int:
        """How often a stem of this part occurs before that place, from the very start of the text."""
        return bisect_left(self._places.get(key, ()), place) + int(self._earlier.get(key, 0))

    def latest(self, key: str, place: int, most: int = 1) -> list[int]:
        """The places of a stem within `REACH` before that one, the nearest last."""
        places = self._places.get(key)
        if not places:
            return []
        stop = bisect_left(places, place)
        return places[max(stop - most, bisect_left(places, place - REACH)) : stop]


def discourse_of(document: Document) -> Discourse:
    """A row of a table has only the context that came with it."""
    return _indexed(document.text, document.surroundings or Surroundings(before=document.preceding))


_indexed = lru_cache(maxsize=2)(Discourse)
