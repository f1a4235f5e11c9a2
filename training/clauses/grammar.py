"""What kind of clause a token of a dependency tree heads."""

from alternant.clauses.spans import EMBEDDED, SUBORDINATE
from training.clauses.trees import Token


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
