"""One invented text under two small tagsets, which differ in ways that each level of mapping can learn."""

import random

from alternant.tagsets import Annotation

NOUNS = ["cat", "dog", "farm", "river", "letter", "school", "market", "friend", "garden", "train"]
VERBS = ["see", "find", "paint", "leave", "visit", "follow"]


def annotation(text):
    """From word/TAG text with a sentence on each line."""
    return Annotation.of([tuple(token.rsplit("/", 1)) for token in line.split()] for line in text.splitlines())


def parallel_texts(sentences=300, seed=0):
    """`n` is always N. `p` is P, but S for "because" (the lexicon), and for "to" it is INF before a verb (context)."""
    chance = random.Random(seed)
    source, target = ["Chapter/n One/n"], []
    for number in range(sentences):
        tokens = [("The", "d", "D"), (chance.choice(NOUNS), "n", "N"), ("went", "v", "V")]
        for _ in range(3):
            link = chance.choice(["in", "in", "on", "to", "to", "to", "because"])
            if link == "to" and chance.random() < 0.4:
                tokens += [("to", "p", "INF"), (chance.choice(VERBS), "v", "V")]
            else:
                tokens += [(link, "p", "S" if link == "because" else "P"), (chance.choice(NOUNS), "n", "N")]
        source.append(" ".join(f"{word}/{tag}" for word, tag, _ in tokens) + f" Kim's/n$ {number}/c ./.")
        target.append("".join(f"{word}\t{tag}\n" for word, _, tag in tokens) + f"Kim\tN\n's\tPOS\n{number}\tC\n.\tX\n")
    return "\n".join(source) + "\n", "\n".join(target)


def parallel(sentences=300, seed=0):
    source, target = parallel_texts(sentences, seed)
    return annotation(source), annotation(target.replace("\t", "/").replace("\n", " ").replace("  ", "\n"))
