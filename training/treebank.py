"""A Universal Dependencies treebank's gold trees, placed in its raw texts."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from alternant.corpus import Document, read_corpus
from alternant.corpus.document import Span


class Word(NamedTuple):
    span: Span
    form: str
    lemma: str
    upos: str
    features: str
    head: int  # an index into its sentence; -1 for the root
    relation: str


def texts_and_trees(treebank: Path, prefix: str = "") -> Iterator[tuple[Document, list[list[Word]]]]:
    """`treebank` has the folders `texts` and `conllu`, with a file of each for every document."""
    for document in read_corpus(sorted((treebank / "texts").glob(f"{prefix}*.txt"))):
        if isinstance(document, Document):
            trees = (treebank / "conllu" / document.name).with_suffix(".conllu")
            yield document, list(_sentences(document.text, trees.read_text(encoding="utf-8")))


def _sentences(text: str, conllu: str) -> Iterator[list[Word]]:
    position = 0
    for block in conllu.strip().split("\n\n"):
        words = []
        for fields in (line.split("\t") for line in block.splitlines()):
            if fields[0].isdigit():
                _, form, lemma, upos, _, features, head, relation, *_ = fields
                start = text.find(form, position, position + len(form) + 20)
                span = Span(position, position) if start < 0 else Span(start, start + len(form))
                words.append(Word(span, form, lemma, upos, features, int(head) - 1, relation))
                position = span.end
        yield words


def particle_verbs(sentences: list[list[Word]]) -> dict[int, str]:
    """Where each verb with a `compound:prt` and an object starts, and whether it is joined, split or fronted."""
    found = {}
    for words in sentences:
        objects = {word.head: index for index, word in reversed(list(enumerate(words))) if word.relation == "obj"}
        for index, word in enumerate(words):
            if word.relation == "compound:prt" and word.head in objects:
                place = objects[word.head]
                found[words[word.head].span.start] = (
                    "fronted" if place < word.head else "split" if place < index else "joined"
                )
    return found
