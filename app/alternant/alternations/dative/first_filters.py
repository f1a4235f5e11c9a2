"""The first filters: real datives whose form something other than a free choice settles."""

from collections.abc import Iterable

from spacy.tokens import Token

from alternant.alternations.dative.words import TO
from alternant.alternations.detector import Test
from alternant.alternations.instance import Instance
from alternant.language import pronouns, syntax
from alternant.language.phrase import Phrase
from alternant.language.syntax import child, word_at

_PARTICLES = frozenset({"across", "along", "around", "away", "back", "down", "off", "out", "over", "round", "up"})
_JOINERS = frozenset({"and", "or", "nor", "and/or"})
_AFTER_A_JOINER = frozenset({"also", "else", "even", "never", "not", "then"})
_IN_A_THEME = ("DT", "CD", "JJ", "NN", "PRP$", "POS", "$")


def clausal(instance: Instance) -> bool:
    return any(map(syntax.is_clause, instance.phrases.values()))


def passive(instance: Instance) -> bool:
    # With both of its objects after it a verb is active, whatever the tagger says: "he's given her a lift".
    return syntax.is_passive(instance.anchor) and _is_displaced(instance)


def imperative(instance: Instance) -> bool:
    return syntax.is_imperative(instance.anchor)


def fronted(instance: Instance) -> bool:
    return _is_displaced(instance) and not passive(instance)


def _is_displaced(instance: Instance) -> bool:
    return any(phrase.span.start < instance.anchor_span.start for phrase in instance.phrases.values())


def phrasal(instance: Instance) -> bool:
    """A particle after the verb or after its first object; or at the end, if the parser takes it for one."""
    verb = instance.anchor
    inside = {token.i for phrase in instance.phrases.values() for token in phrase.tokens}
    between = (token for token in verb.doc[verb.i + 1 : max(inside, default=0)] if token.i not in inside)
    if any(token.lower_ in _PARTICLES or (token.lower_ in ("in", "on") and token.tag_ == "RP") for token in between):
        return True
    return any(word.dep_ == "prt" or word.lower_ == "back" for word in verb.rights if word.i not in inside)


def question(instance: Instance) -> bool:
    return syntax.in_question(instance.anchor)


def reversed_order(instance: Instance) -> bool:
    recipient, theme = instance["recipient"], instance["theme"]
    if _is_displaced(instance):  # which has filters of its own
        return False
    if instance.variant == "PP":
        return recipient.span.start < theme.span.start
    return theme.span.start < recipient.span.start


def adjective(instance: Instance) -> bool:
    theme = instance["theme"]
    is_bare = not any(word.tag_ in ("DT", "PRP$") for word in theme.before_head)
    return theme.head.tag_ == "JJ" and theme.head.lower_ not in pronouns.ANY and is_bare


def empty(instance: Instance) -> bool:
    return any(all(word.lower_ in pronouns.ARTICLE for word in phrase.words) for phrase in instance.phrases.values())


def coordinated(instance: Instance) -> bool:
    """Two verbs share the phrases, or a second "to" phrase follows."""
    verb = instance.anchor
    if word_at(verb, -1) in _JOINERS and verb.i > 1 and _shares_objects(instance):
        return True
    recipient = instance["recipient"]
    if instance.variant != "PP" or not recipient.tokens:
        return False
    ends = (recipient.head, recipient.tokens[-1])
    return any(map(_another_to_phrase_follows, ends))


def _another_to_phrase_follows(end: Token) -> bool:
    """As in "and to Bo", "but not to Bo" and, with a theme of its own, "and a pen to Bo"."""
    if word_at(end, 1) not in _JOINERS | {"but"}:
        return False
    after = (word for word in end.doc[end.i + 2 :] if word.lower_ not in _AFTER_A_JOINER)
    to = next((word for word in after if not word.tag_.startswith(_IN_A_THEME)), end)
    return to.lower_ in TO and to.tag_ == "IN"


def conjoined(instance: Instance) -> bool:
    return any(map(syntax.is_coordinated, instance.phrases.values()))


def _shares_objects(instance: Instance) -> bool:
    """As in "wrote and sent him a note", but not "went and sent him a note"."""
    other = instance.anchor.nbor(-2)
    is_serial = other.lower_ in ("go", "goes", "went", "gone", "come", "comes", "came", "try", "call", "called")
    return other.tag_.startswith("VB") and not is_serial and not child(other, "auxpass", "dobj")


class FixedExpressions:
    """Matches entries such as "give rise to *" and "tell you what"."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._by_verb: dict[str, set[str]] = {}
        for entry in entries:
            verb, _, rest = entry.partition(" ")
            self._by_verb.setdefault(verb, set()).add(rest)

    def __call__(self, instance: Instance) -> bool:
        listed = self._by_verb.get(instance.lemma, ())
        first, second = sorted(instance.phrases.values(), key=lambda phrase: phrase.span)
        joint = " to " if instance.variant == "PP" else " "
        return any(one + joint + other in listed for one in _readings(first) for other in _readings(second))


def _readings(phrase: Phrase) -> set[str]:
    whole = " ".join(word.lower_ for word in phrase.words)
    core = " ".join(word.lower_ for word in [*phrase.before_head, phrase.head])
    return {"*", whole, core, phrase.head.lower_}


def first_filters(fixed_expressions: Iterable[str]) -> dict[str, Test]:
    plain = (clausal, passive, imperative, fronted, phrasal, question, adjective, empty, coordinated, conjoined)
    named: dict[str, Test] = {"reversed": reversed_order, "fixed": FixedExpressions(fixed_expressions)}
    return named | {test.__name__: test for test in plain}
