"""From a gold dependency tree to the spans of the clause scheme."""

from collections.abc import Iterator
from dataclasses import dataclass

from alternant.clauses.spans import EMBEDDED, FRAGMENT, MAIN, SUBORDINATE, Clause, outermost_first, words
from training.clauses.trees import Token, Tree


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SUBORDINATORS = _set("if when whenever while whilst although though unless once because whether as until till so where")
PREPOSITIONS = _set("about of on upon in into at by for from with without over to regarding concerning despite besides")
SPEECH = _set(
    "say ask tell reply add write answer shout cry whisper exclaim explain think note state "
    "show report claim argue suggest warn insist admit declare announce observe conclude recall continue murmur "
    "mutter demand guess suppose believe mean know see seem remark snap agree wonder promise predict"
)
PARTICIPLE_PREPOSITIONS = _set("base compare accord include regard concern depend")
PHASE_VERBS = _set("end wind spend waste start keep go")
LINKING_NOUNS = _set("example instance fact addition course")
JOINED = ("conj", "parataxis", "list")


def verbs(head: Token) -> list[Token]:
    """The clause's verbs, without the copula of a clause that it is the complement of."""
    outer = outer_copula(head)
    return [verb for verb in [*head.having("aux", "cop"), head] if not outer or verb.index > outer.index]


def outer_copula(head: Token) -> Token | None:
    """In "the point is that he left", the tree hangs both clauses from "left"."""
    copulas = head.having("cop")
    return copulas[0] if copulas and head.having("nsubj:outer", "csubj:outer") else None


def has_subject(head: Token) -> bool:
    return bool(head.having("nsubj", "csubj", "expl"))


def is_infinitive(head: Token) -> bool:
    return any(mark.xpos == "TO" for mark in head.having("mark"))


def has_finite_verb(candidates: list[Token]) -> bool:
    return any(
        verb.features.get("VerbForm") == "Fin" or verb.xpos in ("MD", "VBZ", "VBD", "VBP") for verb in candidates
    )


def is_finite(head: Token) -> bool:
    return has_finite_verb([*head.having("aux", "cop"), head])


def is_imperative(head: Token) -> bool:
    bare = head.relation == "root" and head.xpos == "VB" and not head.having("nsubj", "mark", "aux")
    return bare or any(verb.features.get("Mood") == "Imp" for verb in verbs(head))


def is_independent(head: Token) -> bool:
    if any(mark.lemma in SUBORDINATORS - {"so"} for mark in head.having("mark")) and not outer_copula(head):
        return False
    return is_imperative(head) or (is_finite(head) and (has_subject(head) or head.relation == "root"))


def is_free_relative(head: Token) -> bool:
    return head.xpos in ("WP", "WRB", "WDT") and any(
        is_finite(child) for child in head.having("acl:relcl", "advcl:relcl")
    )


def marks(head: Token) -> list[str]:
    opening = head.having("mark") if head.having("cop") else head.having("mark", "case")
    return [mark.lemma for mark in opening + [child for child in head.having("advmod") if child.xpos == "WRB"]]


def adverbial_label(head: Token) -> str | None:
    assert head.head
    opening = marks(head)
    if is_finite(head):
        compares = "than" in opening or (
            opening == ["as"] and any(word.lemma in ("as", "same", "so") for word in _degree_words(head.head, head))
        )
        governed = opening[:1] and opening[0] in PREPOSITIONS and (len(opening) > 1 or _starts_with_wh(head))
        fixed = any(mark.having("fixed") for mark in head.having("mark"))
        return (
            EMBEDDED
            if compares or _completes(head.head, head) or (governed and not fixed) or head.relation == "advcl:relcl"
            else SUBORDINATE
        )
    if is_infinitive(head):
        in_order = any(mark.having("fixed") for mark in head.having("mark"))
        degree = any(word.lemma in ("too", "enough") for word in _degree_words(head.head, head))
        return (
            SUBORDINATE if in_order or not (degree or head.head.upos in ("ADJ", "ADV") or "than" in opening) else None
        )
    if opening:
        plain_as = opening == ["as"] and head.xpos != "VBN"
        return SUBORDINATE if opening[0] in SUBORDINATORS and not plain_as and "to" not in opening else None
    if head.lemma in PARTICIPLE_PREPOSITIONS or (head.head.lemma in PHASE_VERBS and not head.having("punct")):
        return None
    return SUBORDINATE if any(verb.xpos in ("VBG", "VBN") for verb in verbs(head)) else None


def is_complex_subordinator(head: Token) -> bool:
    """In "as soon as" and "now that", the tree hangs the clause from the adverb."""
    opens = head.lemma == "now" or (head.lemma in ("long", "soon", "far") and head.having("advmod"))
    return bool(opens) and head.role == "advmod" and any(map(is_finite, head.having("advcl", "ccomp", "acl")))


def _completes(governor: Token, clause: Token) -> bool:
    """As in "that is because ..." and "make sure ..."."""
    bare_copula = governor.lemma == "be" and not governor.having("obj", "xcomp", "obl", "ccomp", "advmod", "expl")
    return clause.index > governor.index and (
        bare_copula or (any(w.lemma == "sure" for w in governor.having("xcomp", "ccomp")) and not marks(clause))
    )


def _degree_words(governor: Token, clause: Token) -> list[Token]:
    near = [governor, *governor.having("advmod", "amod")]
    return [word for word in near + [w for n in near for w in n.having("advmod")] if word.index < clause.index]


def _starts_with_wh(head: Token) -> bool:
    return any(token.xpos.startswith("W") for token in sorted(head.subtree(), key=lambda token: token.index)[:2])


def dependent_label(head: Token) -> str | None:
    if head.role == "advcl":
        return adverbial_label(head)
    if head.role in ("ccomp", "csubj", "acl", "appos", "xcomp", "obj", "obl", "nmod", "dislocated"):
        quoted = head.role == "ccomp" and any(mark.xpos in ("``", "''") for mark in head.having("punct"))
        finite = is_finite(head) and (has_subject(head) or head.role in ("ccomp", "acl") or is_imperative(head))
        return EMBEDDED if finite or (quoted and head.head and head.head.lemma in SPEECH) else None
    return None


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
