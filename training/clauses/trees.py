"""Universal Dependencies trees, with each token's place in the sentence's text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import conllu


@dataclass(eq=False)
class Token:
    index: int
    start: int
    end: int
    form: str
    lemma: str
    upos: str
    xpos: str
    features: dict[str, str]
    relation: str
    head: "Token | None" = None
    children: list["Token"] = field(default_factory=list)

    @property
    def role(self) -> str:
        """The relation without its subtype."""
        return self.relation.partition(":")[0]

    @property
    def is_word(self) -> bool:
        return any(character.isalnum() for character in self.form) and self.xpos != "NFP"

    def having(self, *roles: str) -> list["Token"]:
        return [child for child in self.children if child.role in roles or child.relation in roles]

    def subtree(self) -> set["Token"]:
        return {self}.union(*(child.subtree() for child in self.children))


@dataclass
class Tree:
    name: str
    text: str
    tokens: list[Token]

    @property
    def root(self) -> Token:
        return next(token for token in self.tokens if token.head is None)


def read_trees(path: Path) -> Iterator[Tree]:
    """Leaves out the few sentences whose tokens are not spelt as their text is."""
    for sentence in conllu.parse(path.read_text(encoding="utf-8")):
        text, rows = sentence.metadata["text"], [row for row in sentence if isinstance(row["id"], int)]
        tokens, end = [], 0
        for index, row in enumerate(rows):
            start = text.find(row["form"], end)
            if start < 0:
                break
            end = start + len(row["form"])
            form, lemma = row["form"].lower(), row["lemma"].lower()
            tokens.append(
                Token(index, start, end, form, lemma, row["upos"], row["xpos"], row["feats"] or {}, row["deprel"])
            )
        else:
            for token, row in zip(tokens, rows, strict=True):
                if row["head"]:
                    token.head = tokens[row["head"] - 1]
                    token.head.children.append(token)
            yield Tree(sentence.metadata["sent_id"], text, tokens)
