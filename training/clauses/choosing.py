"""Which sentences the teacher parses for the clause model."""

import random
import re
from collections.abc import Mapping

from training.detection.choosing import chosen

FROM_MASC, OTHERS = 4_000, 46_000
NOT_PROSE = re.compile(r"http|www|[#@*_<>|]|ID: ")


def to_parse(sentences: Mapping[str, str]) -> list[str]:
    """`sentences` gives each one's corpus. MASC has speech, fiction, essays and letters, which EWT has little of."""
    prose = [text for text, corpus in sentences.items() if corpus == "masc_tagged" and not NOT_PROSE.search(text)]
    masc = [re.sub(r"(?<=\w) ’ (?=\w)", "'", text) for text in random.Random(0).sample(prose, FROM_MASC)]
    others = [text for text in dict.fromkeys(chosen(sentences)) if sentences[text] != "gutenberg"]
    return list(dict.fromkeys([*masc, *random.Random(0).sample(others, OTHERS)]))
