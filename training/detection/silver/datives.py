"""Datives in the teacher's parses. It is nearly always right about double objects, but not about what "to" means."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Token

from alternant.alternations.dative.first_filters import FixedExpressions, phrasal
from alternant.alternations.dative.words import FIXED_EXPRESSIONS, VERBS
from alternant.alternations.instance import Instance
from alternant.language import pronouns, syntax
from alternant.language.parse import Parse
from alternant.language.syntax import child, phrase_span, word_at
from alternant.language.verbs import VerbScanner
from training.detection.example import Anchor, at, yes

SCANNER = VerbScanner([*VERBS, "ask", "bet", "charge", "cost"])
_TAKE_CLAUSES = frozenset({"promise", "show", "teach", "tell"})
_ALWAYS_WITH_RECIPIENT = frozenset({"award", "give", "grant", "hand", "lend", "offer", "owe", "pay", "sell", "tell"})
_SELDOM_DOUBLE = frozenset({"ask", "bet", "charge", "cost", "make", "take"})
_FIXED = FixedExpressions(FIXED_EXPRESSIONS)
_FLAG_WEIGHT, _MOOD_WEIGHT = 0.6, 0.4


class Shape(NamedTuple):
    variant: str
    recipient: Token
    theme: Token


def anchors(parse: Parse) -> Iterator[Anchor]:
    listed = {parse.token_at(span.end - 1): lemma for span, lemma in SCANNER.scan(parse.document)}
    yield from (_with_mood(verb) for verb in parse.doc if verb not in listed and _may_have_mood(verb))
    for verb, lemma in listed.items():
        is_verb = verb.tag_.startswith("VB")
        shape = _shape(verb, lemma) if is_verb else None
        if shape is None:
            yield (_with_mood(verb) if is_verb else Anchor("dative", verb.i)).framed(0)
            continue
        parts = {"recipient": at(shape.recipient.i), "theme": at(shape.theme.i)}
        flags = {name: yes(holds, _FLAG_WEIGHT) for name, holds in _flags(parse, verb, lemma, shape).items()}
        anchor, chance = Anchor("dative", verb.i, shape.variant, parts, flags), _chance(shape, verb, lemma)
        yield anchor if chance is None else anchor.framed(chance)


def _may_have_mood(verb: Token) -> bool:
    is_bare = verb.tag_ in ("VB", "VBP") and verb.dep_ != "xcomp" and not child(verb, *syntax.SUBJECTS)
    return verb.pos_ == "VERB" and (is_bare or "?" in verb.doc.text)


def _with_mood(verb: Token) -> Anchor:
    """Few datives are orders or questions, so other verbs help to teach what those look like."""
    moods = {"imperative": _is_imperative(verb), "question": syntax.in_question(verb)}
    return Anchor("dative", verb.i, answers={name: yes(holds, _MOOD_WEIGHT) for name, holds in moods.items()})


def _is_imperative(verb: Token) -> bool:
    """Unlike the rules, which lean on word order, this trusts the parse."""
    before = [word for word in verb.lefts if word.dep_ in (*syntax.SUBJECTS, "aux", "mark") or word.tag_[0] == "W"]
    if verb.tag_ != "VB" or any(word.lower_ != "do" for word in before):
        return False
    if verb.dep_ in ("conj", "dep") and verb.head.tag_ == "VB" and all(word.lower_ != "please" for word in verb.lefts):
        return _is_imperative(verb.head)
    if verb.dep_ in ("ccomp", "advcl") and verb.i > verb.head.i:  # "all I did was give"
        return word_at(verb, -1) in (",", ":", '"', "please")
    return verb.dep_ in ("ROOT", "conj", "dep", "parataxis", "ccomp", "advcl")


def _chance(shape: Shape, verb: Token, lemma: str) -> float | None:
    if shape.variant == "DO":
        is_plain = verb.i < shape.recipient.i < shape.theme.i and shape.recipient.dep_ == "dative"
        return 0.05 if lemma in _SELDOM_DOUBLE else 1 if is_plain or lemma in _ALWAYS_WITH_RECIPIENT else None
    to = shape.recipient.head
    if lemma == "make":
        return 0
    if to.dep_ == "prep" and to.i < verb.i and shape.recipient.tag_[0] != "W":  # "to my surprise, she gave a talk"
        return None
    return 0.95 if to.dep_ == "dative" or (to.head == verb and lemma in _ALWAYS_WITH_RECIPIENT) else None


def _shape(verb: Token, lemma: str) -> Shape | None:
    objects = [word for word in verb.rights if word.dep_ in ("dative", "dobj") and word.tag_ not in ("IN", "TO")]
    if len(objects) > 1:
        first, second = objects[:2]
        return Shape("DO", second, first) if second.dep_ == "dative" != first.dep_ else Shape("DO", first, second)
    earlier = _displaced(verb)
    if not objects:
        recipient = _after_to(verb, None)
        return Shape("PP", recipient, earlier) if recipient and earlier else None
    only = objects[0]
    if earlier and syntax.is_passive(verb):
        return Shape("DO", earlier, only)
    if recipient := _after_to(verb, only):
        return Shape("PP", recipient, only)
    clause = next((word for word in verb.rights if word.dep_ == "ccomp" and word.i > only.i), None)
    if clause and lemma in _TAKE_CLAUSES:
        return Shape("DO", only, clause)
    may_receive = only.dep_ == "dative" or only.lower_ in pronouns.PERSONAL_OBJECT or lemma == "tell"
    return Shape("DO", only, earlier) if earlier and may_receive else None


def _displaced(verb: Token) -> Token | None:
    """A passive's subject, or an object before its verb. For a relative pronoun, its noun."""
    earlier = next((word for word in verb.lefts if word.dep_ in ("nsubjpass", "dobj")), None)
    if verb.dep_ == "relcl":
        subject = child(verb, "nsubj")
        has_gap = subject and subject.tag_[0] != "W" and not any(word.tag_ == "WRB" for word in verb.lefts)
        has_gap = has_gap and not child(verb, "mark") and all(word.dep_ != "prep" for word in verb.lefts)
        if (earlier.tag_[0] == "W") if earlier else has_gap:
            return verb.head
    if earlier is None and syntax.is_passive(verb):
        if verb.dep_ == "acl":
            return verb.head
        return _displaced(verb.head) if verb.dep_ == "conj" else child(verb.head, "nsubj", "nsubjpass")
    return earlier


def _after_to(verb: Token, theme: Token | None) -> Token | None:
    below_theme = [word for word in theme.subtree if word.head.pos_ != "VERB" and word.i > theme.i] if theme else []
    with_particle = [word for other in verb.rights if other.lower_ in ("back", "over") for word in other.rights]
    for to in (*verb.rights, *with_particle, *below_theme, *verb.lefts):
        if to.lower_ in ("to", "unto") and to.dep_ in ("dative", "prep"):
            recipient = child(to, "pobj") or (verb.head if verb.dep_ == "relcl" else None)
            if recipient:
                return recipient
    return None


def _flags(parse: Parse, verb: Token, lemma: str, shape: Shape) -> dict[str, bool]:
    before_to = range(shape.recipient.head.i) if verb.i < shape.theme.i < shape.recipient.head.i else None
    spans = {"recipient": phrase_span(parse, shape.recipient), "theme": phrase_span(parse, shape.theme, before_to)}
    instance = Instance.at(parse, parse.span_of(verb), shape.variant, spans, lemma)
    return {
        "clausal": shape.theme.tag_.startswith("VB") or shape.recipient.tag_.startswith("VB"),
        "passive": syntax.is_passive(verb) and min(shape.recipient.i, shape.theme.i) < verb.i,
        "imperative": _is_imperative(verb),
        "phrasal": phrasal(instance),
        "question": syntax.in_question(verb),
        "coordinated": _is_coordinated(verb, shape),
        "fixed": _FIXED(instance),
    }


def _is_coordinated(verb: Token, shape: Shape) -> bool:
    """Two verbs share the phrases, or a second "to" phrase follows."""
    other = verb.head
    is_shared = verb.dep_ == "conj" and other.i == verb.i - 2 and word_at(verb, -1) in ("and", "or")
    if is_shared and other.lemma_ not in ("go", "come", "try", "call") and not syntax.is_passive(other):
        return True
    second = child(shape.recipient.head, "conj") if shape.variant == "PP" else None
    return second is not None and second.lower_ in ("to", "unto")
