"""Training sentences: the rules' clauses, the other phrases, and the syntax of each token."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from alternant.clauses.spans import Clause
from training.clauses.phrases import phrases
from training.clauses.rules import clauses
from training.clauses.trees import Tree, read_trees


class Syntax(NamedTuple):
    start: int
    head: int  # where the head starts; the root is its own head
    relation: str
    tag: str


@dataclass
class Example:
    text: str
    clauses: list[Clause]
    phrases: list[Clause]
    syntax: list[Syntax]
    silver: bool = False  # then the syntax follows spaCy's scheme


def from_tree(tree: Tree) -> Example:
    syntax = [Syntax(token.start, (token.head or token).start, token.relation, token.xpos) for token in tree.tokens]
    return Example(tree.text, clauses(tree), phrases(tree), syntax)


class Treebank(NamedTuple):
    training: list[Example]
    held_out: list[Example]  # one run of 20 sentences in 20, for tuning the decoder and for the retraining benchmark


def treebank(folder: Path, evaluation: Path) -> Treebank:
    """The EWT sentences, each once, without those that the model is scored on."""
    scored = {json.loads(line)["text"] for line in evaluation.read_text(encoding="utf-8").splitlines()}
    trees = {tree.text: tree for path in sorted(folder.glob("EWT_*.conllu")) for tree in read_trees(path)}
    examples = [example for text, tree in trees.items() if text not in scored and (example := from_tree(tree)).clauses]
    parts = Treebank([], [])
    for number, example in enumerate(examples):
        (parts.training if number // 20 % 20 else parts.held_out).append(example)
    return parts
