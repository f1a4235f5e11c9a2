import random

import pytest

from alternant.studies.kinds.alternation import AlternationStudy
from benchmarks.simulated import datives

VERBS = "give", "send", "show", "offer", "sell", "lend", "pay", "hand"


def invented_rows(document, texts):
    """What a machine might find in a text of `simulated_study`, with features from a known model."""
    start = 0
    for line in document.text.splitlines(keepends=True):
        if row := texts.get(line.strip()):
            verb = line.split()[1]
            edges = {"verb": verb, "recipient": "her", "theme": line.split()[-1].rstrip(".")}
            found = {"document": document.name, "unit": "", "speaker": document.name, "sentence": line.strip()}
            found |= {"sentence_start": start, "word_position": start // 5, "why": {}} | edges
            for name, words in edges.items():
                found |= {
                    f"{name}_start": start + line.index(words),
                    f"{name}_end": start + line.index(words) + len(words),
                }
            yield found | {"recipient_head": "she", "theme_head": edges["theme"]} | row
        start += len(line)


@pytest.fixture
def simulated_study(site, monkeypatch):
    """Makes a study of simulated candidates through the real import. Of every 20, the machine excludes the first,
    doubts the second and thinks the third unlikely."""

    def make(size=300):
        columns, chance = datives(size), random.Random(0)
        rows, files = {}, {}
        for at in range(size):
            row = {name: cells[at] for name, cells in columns.items() if name not in ("verb", "speaker", "medium")}
            row |= {"excluded_by": "passive" * (at % 20 == 0), "doubted_by": "location" * (at % 20 == 1)}
            row |= {"probability": 0.2 if at % 20 == 2 else 0.9, "accepted": at % 20 > 2}
            sentence = f"We {VERBS[int(columns['verb'][at][4:]) % len(VERBS)]} her thing{at}."
            rows[sentence] = row
            name = f"text{chance.randrange(12)}.txt"
            files[name] = files.get(name, "") + sentence + "\n\n"
        facts = (f"text{n},{('spoken', 'written')[n % 2]},{('chat', 'letters', 'news')[n % 3]}" for n in range(12))
        files["texts.csv"] = "\n".join(["document,medium,genre", *facts])

        def find(self, database, documents):
            return [list(invented_rows(document, rows)) for document in documents]

        monkeypatch.setattr(AlternationStudy, "find", find)
        return site.study(files)

    return make
