"""Finding a verb's recipient and theme in a parse."""

from typing import NamedTuple

from spacy.tokens import Token

from alternant.corpus.document import Span
from alternant.language import pronouns
from alternant.language.parse import Parse
from alternant.language.phrase import can_head, is_noun, is_word
from alternant.language.syntax import child, is_passive, phrase_span, trimmed, word_at

# Verbs whose second object may be a clause: told him that it was late.
_REPORTING = frozenset({"e-mail", "email", "guarantee", "promise", "show", "teach", "tell", "text", "write"})
# How the parser labels a second noun phrase when it does not see a double object.
_STRAY = ("dobj", "oprd", "npadvmod", "attr", "appos", "dep")
_PHRASE_TAGS = ("NN", "DT", "PDT", "JJ", "CD", "PRP$", "$")


class Frame(NamedTuple):
    variant: str
    recipient: Span
    theme: Span


def find_frame(parse: Parse, verb: Token, lemma: str) -> Frame | None:
    if _is_no_verb(verb):
        return None
    return _double_object(parse, verb, lemma) or _with_to(parse, verb) or _displaced(parse, verb, lemma)


def _is_no_verb(verb: Token) -> bool:
    if verb.dep_ in ("aux", "auxpass") or verb.tag_ == "MD" or word_at(verb, -1) in pronouns.ARTICLE:
        return True
    # The tagger takes many a verb for a noun, but no noun comes straight before "me" or "them".
    return not verb.tag_.startswith("VB") and word_at(verb, 1) not in pronouns.PERSONAL_OBJECT - {"you", "her"}


def _double_object(parse: Parse, verb: Token, lemma: str) -> Frame | None:
    objects = [found for found in verb.rights if found.dep_ in ("dative", "dobj") and not _is_preposition(found)]
    if len(objects) > 1:
        first, second = objects[:2]
        recipient, theme = (second, first) if second.dep_ == "dative" != first.dep_ else (first, second)
        return Frame("DO", phrase_span(parse, recipient), phrase_span(parse, theme))
    if any(_object_of(to) for to in verb.rights if to.dep_ == "dative"):
        return None
    clause = next((found for found in verb.rights if found.dep_ == "ccomp"), None)
    if not objects and clause and is_noun(clause) and (subject := child(clause, "nsubj")):
        rest = range(subject.right_edge.i + 1, len(parse.doc))  # read as "considers [him a fool]"
        return Frame("DO", phrase_span(parse, subject), phrase_span(parse, clause, rest))
    if objects and (second_object := _phrase_after(parse, verb, _last_of_object(verb, objects[0]))):
        within = range(verb.i + 1, _last_of_object(verb, objects[0]).i + 1)
        return Frame("DO", phrase_span(parse, objects[0], within), second_object)
    if word_at(verb, 1) in pronouns.PERSONAL_OBJECT - {"her"} and (
        theme_span := _phrase_after(parse, verb, verb.nbor())
    ):
        return Frame("DO", parse.span_of(verb.nbor()), theme_span)
    if objects and lemma in _REPORTING and (clause := child(verb, "ccomp", "xcomp")) and clause.i > objects[0].i:
        return Frame("DO", phrase_span(parse, objects[0]), phrase_span(parse, clause))
    return None


def _last_of_object(verb: Token, head: Token) -> Token:
    stray = next((found for found in head.rights if found.dep_ in _STRAY), None)
    return verb.doc[stray.left_edge.i - 1] if stray else head.right_edge


def _phrase_after(parse: Parse, verb: Token, last: Token) -> Span | None:
    """The noun phrase that follows a first object with nothing between, whatever the parser attached it to."""
    if last.i + 1 == len(parse.doc) or not is_word(last):
        return None
    first = head = last.nbor()
    if not first.tag_.startswith(_PHRASE_TAGS) and first.lower_ not in pronouns.SOMETHING - {"what"}:
        return None
    while head.head.i > head.i and head.dep_ not in ("nsubj", "nsubjpass", "npadvmod", "advmod", "dep"):
        head = head.head
    is_pronoun = last.lower_ in pronouns.PERSONAL_OBJECT and last.i == verb.i + 1
    if not can_head(head) or (head.dep_.startswith("nsubj") and head.head.tag_.startswith(("VB", "MD"))):
        return None
    if not is_pronoun and (head.dep_ not in _STRAY or first.tag_ not in ("DT", "PRP$", "CD")):
        return None
    return trimmed(parse, first, head.right_edge)


def _with_to(parse: Parse, verb: Token) -> Frame | None:
    theme = next(
        (found for found in verb.rights if found.dep_ in ("dobj", "dative") and not _is_preposition(found)), None
    )
    if theme is None:
        return None
    on_verb = [to for to in verb.rights if _object_of(to)]
    on_theme = [to for to in theme.subtree if to.i > theme.i and _object_of(to) and _hangs_from(to, theme)]
    for to in on_verb or on_theme:
        recipient = _object_of(to)
        assert recipient is not None
        before = range(verb.i + 1, to.i) if to.i > theme.i else range(recipient.right_edge.i + 1, len(parse.doc))
        return Frame("PP", phrase_span(parse, recipient), phrase_span(parse, theme, before))
    return None


def _hangs_from(to: Token, theme: Token) -> bool:
    """On the theme itself, or on a noun inside it: a copy of the report to Ann."""
    above = to.head
    while above != theme and above.dep_ in ("pobj", "prep", "conj", "appos"):
        above = above.head
    return above == theme


def _displaced(parse: Parse, verb: Token, lemma: str) -> Frame | None:
    """A passive, or an object that stands before its verb. The filters exclude these, but they prime."""
    before = child(verb, "nsubjpass") or next((found for found in verb.lefts if found.dep_ == "dobj"), None)
    if before is None and ((verb.dep_ == "acl" and is_passive(verb)) or (verb.dep_ == "relcl" and _has_own_subject(verb))):
        before = verb.head
    if before is None or before.i > verb.i:
        return None
    moved = phrase_span(parse, before, range(verb.left_edge.i if before == verb.head else verb.i))
    if recipient := next(filter(None, map(_object_of, verb.rights)), None):
        return Frame("PP", phrase_span(parse, recipient), moved)
    after = next((found for found in verb.rights if found.dep_ in ("dobj", "dative", "oprd") and can_head(found)), None)
    if after is None:
        return None
    if is_passive(verb):
        return Frame("DO", moved, phrase_span(parse, after))
    if after.dep_ == "dative" or after.lower_ in pronouns.PERSONAL_OBJECT:
        return Frame("DO", phrase_span(parse, after), moved)
    return None


def _has_own_subject(verb: Token) -> bool:
    subject = child(verb, "nsubj")
    return subject is not None and subject.tag_ not in ("WP", "WDT") and not child(verb, "advmod")


def _is_preposition(token: Token) -> bool:
    return token.lower_ in ("to", "for") or token.tag_ == "IN"


def _object_of(to: Token) -> Token | None:
    return child(to, "pobj") if to.lower_ == "to" and to.dep_ in ("dative", "prep") else None
