"""Spans that the scheme does not mark, but another team's might.

The network learns to find them too, so that a few hundred corrected sentences can teach it to label them.
"""

from collections.abc import Iterator

from alternant.clauses.spans import MAIN, Clause
from training.clauses import grammar, rules
from training.clauses.trees import Token, Tree

KINDS = (
    "infinitive complement",
    "infinitive modifier",
    "bare infinitive",
    "gerund",
    "gerund with preposition",
    "participial modifier",
    "coordinated verb phrase",
    "first verb phrase's clause",
    "main with adverbials",
    "without opening word",
    "relative",
    "noun with relative",
    "noun phrase",
    "prepositional phrase",
)


def _of_token(head: Token) -> Iterator[tuple[str, set[Token]]]:
    tokens = head.subtree()
    bare = tokens - {token for word in head.having("cc", "case", "mark") for token in word.subtree()}
    verbal = head.upos == "VERB" or bool(head.having("cop"))
    if grammar.is_finite(head) and bare != tokens:
        yield "without opening word", bare
    if head.role == "conj" and verbal:
        if not grammar.has_subject(head) and head.head:
            yield "coordinated verb phrase", tokens
            yield "first verb phrase's clause", {token for token in head.head.subtree() if token.index < _first(tokens)}
    elif grammar.is_finite(head):
        if head.relation.endswith("relcl") and head.head:
            yield "relative", tokens
            yield "noun with relative", head.head.subtree() - set(head.head.having("case"))
    elif grammar.is_infinitive(head):
        yield "infinitive complement" if head.role in ("xcomp", "ccomp", "csubj") else "infinitive modifier", tokens
    elif verbal and head.role in ("xcomp", "ccomp", "csubj", "advcl", "acl"):
        if head.having("mark"):
            yield "gerund with preposition", tokens
            yield "gerund", bare
        elif head.role in ("acl", "advcl"):
            yield "participial modifier", tokens
        else:
            yield "bare infinitive" if head.xpos == "VB" else "gerund", tokens
    elif head.role in ("nsubj", "obj", "iobj", "obl", "nmod"):
        yield "noun phrase", bare
        if head.having("case"):
            yield "prepositional phrase", tokens


def _first(tokens: set[Token]) -> int:
    return min(token.index for token in tokens)


def phrases(tree: Tree) -> list[Clause]:
    found = [phrase for token in tree.tokens for phrase in _of_token(token)]
    found += [("main with adverbials", main.tokens) for main in rules.mark(tree.root, MAIN, None) if main.label == MAIN]
    extents = [(kind, rules.Marked(kind, tokens, None).extent) for kind, tokens in found]
    places = [(kind, rules.to_characters(tree, *extent)) for kind, extent in extents if extent[0] >= 0]
    return [Clause(*place, kind) for kind, place in places if place]
