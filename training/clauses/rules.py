"""From a gold dependency tree to the spans of the clause scheme."""

from collections.abc import Iterator
from dataclasses import dataclass

from alternant.clauses.spans import EMBEDDED, FRAGMENT, MAIN, SUBORDINATE, Clause, outermost_first, words
from training.clauses.grammar import (
    LINKING_NOUNS,
    PREPOSITIONS,
    SPEECH,
    dependent_label,
    has_finite_verb,
    has_subject,
    is_complex_subordinator,
    is_finite,
    is_free_relative,
    is_imperative,
    is_independent,
    outer_copula,
    verbs,
)
from training.clauses.trees import Token, Tree

JOINED = ("conj", "parataxis", "list")


@dataclass
class Marked:
    """The tokens of one clause, and the label of the clause that it depends on."""

    label: str
    tokens: set[Token]
    within: str | None

    @property
    def extent(self) -> tuple[int, int]:
        places = [token.index for token in self.tokens if token.is_word] or [-1]
        return min(places), max(places)


def coordinated(head: Token, label: str | None) -> list[tuple[Token, set[Token]]]:
    """The clause, and those joined to its edges that have a subject of their own, each with its tokens."""
    own, others = head.subtree(), []
    joined = [child for link in [head, *head.having("conj", "xcomp")] for child in link.having(*JOINED)]
    if label == MAIN:  # a comma splice, wherever the tree hangs it
        joined += [token for token in own if token.role == "parataxis" and token not in joined and token is not head]
    joined.sort(key=lambda child: -abs(child.index - head.index))
    for child in joined:
        starts_clause = is_finite(child) and has_subject(child)
        new_command = is_imperative(child) and label == MAIN and (child.role != "conj" or not is_imperative(head))
        if child not in own or not (starts_clause or new_command):
            continue
        tokens = child.subtree() & own
        rest = [token.index for token in own - tokens if token.is_word and token.role not in ("discourse", "cc")]
        bracketed = any(mark.xpos == "-LRB-" for mark in child.having("punct"))
        if child.role != "conj" and (bracketed or (rest and min(rest) < child.index < max(rest))):
            continue
        if child.head is not head and child.role != "conj" and _is_reported(child, head):
            continue
        if child.index > head.index:  # what follows a new subject belongs to it
            tokens |= {token for token in own if token.index > child.index}
        own -= tokens
        others += [(other, part & tokens) for other, part in coordinated(child, label)]
        others[-1][1].update(tokens - child.subtree())
    return [(head, own), *others]


def _is_reported(token: Token, top: Token) -> bool:
    while token.head and token is not top:
        if token.role == "ccomp" and token.head.lemma in SPEECH:
            return True
        token = token.head
    return False


def mark(head: Token, label: str, within: str | None) -> Iterator[Marked]:
    parts = sorted(coordinated(head, label), key=lambda part: part[0].index)
    for (clause, tokens), (_, following) in zip(parts, [*parts[1:], (head, set())], strict=True):
        if label == MAIN and not is_independent(clause):
            if any(token.form == "," for token in following if token.index == max(t.index for t in tokens) + 1):
                following |= tokens  # "One more thing, they take no cards"
            yield from inside(clause, tokens, None)
            continue
        governing = {
            token
            for word in clause.having("mark", "case")
            if label == EMBEDDED and word.lemma in PREPOSITIONS and word.index < clause.index
            for token in word.subtree()
        }
        yield Marked(label, tokens - governing, within)
        yield from inside(clause, tokens, label)


def inside(head: Token, tokens: set[Token], within: str | None) -> Iterator[Marked]:
    """The dependent clauses below `head`."""
    if (copula := outer_copula(head)) and has_finite_verb(verbs(head)):
        complement = {token for token in tokens if token.index > copula.index}
        yield Marked(EMBEDDED, complement & head.subtree(), within)
        yield from _children(head, tokens - complement, within)
        yield from _children(head, complement, EMBEDDED)
        return
    if is_free_relative(head):
        relative = head.having("acl:relcl", "advcl:relcl")[0]
        label = SUBORDINATE if head.role == "advmod" and head.xpos == "WRB" else EMBEDDED
        coordinator = head.having("cc") if head.head and is_free_relative(head.head) else []
        yield Marked(label, {head, *coordinator} | relative.subtree(), within)
        yield from _children(head, tokens - relative.subtree(), within)
        yield from inside(relative, relative.subtree(), label)
        return
    if is_complex_subordinator(head):
        yield Marked(SUBORDINATE, head.subtree(), within)
        for clause in head.having("advcl", "ccomp", "acl"):
            yield from inside(clause, clause.subtree(), SUBORDINATE)
        return
    yield from _children(head, tokens, within)


def _children(head: Token, tokens: set[Token], within: str | None) -> Iterator[Marked]:
    for child in head.children:
        if child not in tokens:
            continue
        label = dependent_label(child)
        if child.role in JOINED and is_finite(child) and has_subject(child):
            label = EMBEDDED if within else MAIN
        if label:
            yield from mark(child, label, within)
        else:
            yield from inside(child, tokens, within)


def without_outer_adverbials(main: Marked, marked: list[Marked]) -> Marked:
    tokens = set(main.tokens)
    adverbials = [other for other in marked if other.label == SUBORDINATE and other.within == MAIN]
    adverbials = [other for other in adverbials if other.tokens & tokens]
    for adverbial in sorted(adverbials, key=lambda other: -other.extent[1]):
        if not any(token.is_word and token.index > adverbial.extent[1] for token in tokens):
            tokens -= adverbial.tokens
    for adverbial in sorted(adverbials, key=lambda other: other.extent[0]):
        before = {token for token in tokens if token.is_word and token.index < adverbial.extent[0]}
        if all(_is_connective(token) for token in before):
            tokens -= adverbial.tokens | before
    return Marked(MAIN, {token for token in tokens if token.xpos != "LS"}, None)


def _is_connective(token: Token) -> bool:
    linking = any(word and word.lemma in LINKING_NOUNS for word in (token, token.head))
    return linking or token.role in ("cc", "discourse", "advmod", "fixed", "reparandum") or token.xpos == "LS"


def to_characters(tree: Tree, first: int, last: int) -> tuple[int, int] | None:
    """From the first to the last word that the tokens touch."""
    start, end = tree.tokens[first].start, tree.tokens[last].end
    touched = [word for word in words(tree.text) if word.end > start and word.start < end]
    return (touched[0].start, touched[-1].end) if touched else None


def clauses(tree: Tree) -> list[Clause]:
    marked = list(mark(tree.root, MAIN, None))
    if not any(clause.label == MAIN for clause in marked):
        marked = [Marked(FRAGMENT, set(tree.tokens), None)]
    marked = [without_outer_adverbials(clause, marked) if clause.label == MAIN else clause for clause in marked]
    found = {}
    for clause in reversed(marked):
        if clause.extent[0] >= 0 and (extent := to_characters(tree, *clause.extent)):
            found[extent] = Clause(*extent, clause.label)
    return outermost_first(found.values())
