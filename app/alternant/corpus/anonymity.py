"""Stand-ins for anonymised names. Without one, “gave Ann the key” would be a plain transitive."""

import re
from functools import lru_cache

from alternant.corpus.words import GAP, Word

_SEX = re.compile(r"(?<![a-z])(?:(f)emale|(m)ale)|name[\W_]*([fm])(?![a-z])")
_NUMBER = re.compile(r"\d{1,9}")


@lru_cache(1000)
def stand_in(label: str) -> Word:
    """For a label such as `name f`, `Name12` or `place`; a gap if what was withheld is no name.

    Names that the corpus tells apart, by sex or number, differ in their last letters: givenness reads no digits.
    """
    kind = label.lower()
    number = _letters(int(match[0])) if (match := _NUMBER.search(kind)) else ""
    if "place" in kind:
        return Word(f"Anonville{number}")
    sex = "".join(match.groups("")).upper() if (match := _SEX.search(kind)) else ""
    return Word(f"Anon{sex}{number}") if "name" in kind or "person" in kind.replace("personal", "") else GAP


def _letters(number: int) -> str:
    """1 is A, and 27 is AA."""
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""
