"""Sentences made from others, for what edited web text has little of: run-ons, dialogue, asides, and false friends."""

import random
from collections.abc import Sequence
from dataclasses import replace

from alternant.clauses.spans import EMBEDDED, MAIN, SUBORDINATE, Clause, words
from training.clauses.examples import Example

WHOLE = "main with adverbials"
PREPOSITIONS = [
    "despite",
    "in spite of",
    "because of",
    "due to",
    "owing to",
    "instead of",
    "as a result of",
    "thanks to",
    "regardless of",
    "in case of",
    "despite of",
    "in order to",
    "in order for",
    "as for",
    "according to",
    "in addition to",
    "on account of",
]
SPEAKERS = ("he", "she", "I", "the girl", "her mother", "the old man", "Anna", "Mr. Hale", "a spokesman", "Tom")
SAID = ("said", "says", "asked", "whispered", "replied", "added", "told me", "shouted", "thought", "said quietly")
FILLERS = ("Um, ", "Uh, ", "Yeah, ", "Okay, ", "Oh, ", "Well, um, ", "So, like, ", "And uh, ", "No, no, ", "Okay so ")
ASKING = ("I wonder", "I do not understand", "She asked", "Please explain", "So we are asking", "And I was wondering")
CLAIMING = ("you said", "they told us", "the advert claimed", "he wrote", "it says", "she promised", "the letter said")
KNOWING = ("they knew", "you knew", "he knows", "it was clear", "you realise", "we all know", "she was aware")
PRONOUNS = ("I", "We", "You", "He", "She", "It", "They", "There")


def moved(example: Example, by: int) -> Example:
    def move(spans: list[Clause]) -> list[Clause]:
        return [Clause(start + by, end + by, label) for start, end, label in spans]

    syntax = [token._replace(start=token.start + by, head=token.head + by) for token in example.syntax]
    return replace(example, clauses=move(example.clauses), phrases=move(example.phrases), syntax=syntax)


def unstopped(example: Example) -> Example:
    text = example.text[: words(example.text)[-1].end]
    return replace(example, text=text, syntax=[token for token in example.syntax if max(token[:2]) < len(text)])


def opened(example: Example, opening: str) -> Example:
    """Words put in front belong to the main clause if it comes first."""
    made = moved(example, len(opening))

    def widen(spans: list[Clause]) -> list[Clause]:
        return [s._replace(start=0) if s.start == len(opening) and s.label in (MAIN, WHOLE) else s for s in spans]

    return replace(made, text=opening + example.text, clauses=widen(made.clauses), phrases=widen(made.phrases))


class Augmenter:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        self.random = random.Random(seed)
        self.plain = [example for example in examples if _is_plain(example)]
        self.main_first = [e for e in self.plain if any(c.label == MAIN and c.start == 0 for c in e.clauses)]
        self.single = [e for e in self.main_first if sum(clause.label == MAIN for clause in e.clauses) == 1]
        statements = [unstopped(e).text for e in self.single if len(e.clauses) == 1 and e.text.endswith(".")]
        self.statements = [text for text in statements if text.split()[0] in PRONOUNS and len(text) < 45]
        noun_phrases = [e.text[p.start : p.end] for e in examples for p in e.phrases if p.label == "noun phrase"]
        self.noun_phrases = [
            phrase
            for phrase in noun_phrases
            if 2 <= len(phrase.split()) <= 7 and phrase.split()[0] in ("the", "a", "his", "their", "my", "this")
            if not {"that", "who", "which", "I", "you", "we", "they", "he", "she"} & set(phrase.split())
        ]

    def run_on(self) -> Example:
        first = self.random.choice(self.plain)
        second = self.random.choice(self.main_first)
        while second.silver != first.silver:
            second = self.random.choice(self.main_first)
        first, link = unstopped(first), self.random.choice([", ", ", ", " ", "; ", ". ", " - "])
        second = moved(opened(second, self.random.choice(["", "", "", "and ", "but "])), len(first.text + link))
        parts = [getattr(first, name) + getattr(second, name) for name in ("clauses", "phrases", "syntax")]
        return Example(first.text + link + second.text, *parts, first.silver)

    def quoted(self) -> Example:
        speech = unstopped(self.random.choice(self.single))
        report = f"{self.random.choice(SPEAKERS)} {self.random.choice(SAID)}"
        before, after = self.random.choice([('"', f'," {report}.'), ("'", f",' {report}."), (f'{report}, "', '."')])
        text, made = before + speech.text + after, moved(speech, len(before))
        found = words(text)
        clauses = [clause for clause in made.clauses if clause.label != MAIN]
        clauses += [
            Clause(len(before), len(before + speech.text), EMBEDDED),
            Clause(found[0].start, found[-1].end, MAIN),
        ]
        phrases = [phrase for phrase in made.phrases if phrase.label != WHOLE] + [clauses[-1]._replace(label=WHOLE)]
        return replace(made, text=text, clauses=clauses, phrases=phrases)

    def with_filler(self) -> Example:
        return opened(self.random.choice(self.plain), self.random.choice(FILLERS))

    def with_preposition(self) -> Example:
        phrase = f"{self.random.choice(PREPOSITIONS)} {self.random.choice(self.noun_phrases)}"
        example = self.random.choice(self.single)
        if len(example.clauses) > 1 or self.random.random() < 0.5:
            return opened(example, phrase + self.random.choice([", ", ", ", " "]))
        example = unstopped(example)
        text = f"{example.text}{self.random.choice([' ', ' ', ', '])}{phrase}"
        phrases = [p._replace(end=len(text)) if p.label == WHOLE else p for p in example.phrases]
        return replace(example, text=text + ".", clauses=[Clause(0, len(text), MAIN)], phrases=phrases)

    def questioned_claim(self) -> Example:
        """In "I wonder why they said A if B", B is the ground of the question, and no part of what was said."""
        pick = self.random.choice
        asking = f"{pick(ASKING)} "
        claiming = f"{asking}why {pick(CLAIMING)} "
        claim = f"{claiming}{pick(['', '', 'that '])}{pick(self.statements)}"
        knowing = f"{claim} {pick(['if', 'if', 'when', 'although', 'even though'])} {pick(KNOWING)} "
        text = f"{knowing}{pick(['', '', 'that '])}{pick(self.statements)}"
        starts = {0: MAIN, len(asking): EMBEDDED, len(claim) + 1: SUBORDINATE, len(knowing): EMBEDDED}
        clauses = [Clause(start, len(text), label) for start, label in starts.items()]
        clauses.append(Clause(len(claiming), len(claim), EMBEDDED))
        return Example(text + ".", clauses, [Clause(0, len(text), WHOLE)], [])

    def make(self, number: int) -> list[Example]:
        shares = {
            self.run_on: 3,
            self.quoted: 2,
            self.with_filler: 1,
            self.with_preposition: 3,
            self.questioned_claim: 0.6,
        }
        return [maker() for maker in self.random.choices(list(shares), list(shares.values()), k=number)]


def _is_plain(example: Example) -> bool:
    ordinary = example.text[0].isupper() and example.text[-1] in ".?!" and not set(example.text) & set('"“”():')
    return ordinary and len(example.text) < 110 and any(clause.label == MAIN for clause in example.clauses)
