"""Datives by the cascade: the two phrases in either order, after their verb or before it."""

from operator import attrgetter

import numpy as np

from alternant.alternations.dative.learned import WEIGHTS
from alternant.alternations.dative.learned.meaning import ADJUSTMENTS
from alternant.alternations.dative.word_order import roles_of
from alternant.alternations.dative.words import TO
from alternant.alternations.learned.cascade import Cascade, Located
from alternant.alternations.learned.layers import FRAME, Sighting
from alternant.alternations.learned.room import Room
from alternant.alternations.learned.screen import View
from alternant.language.reading import Reading
from alternant.language.sentences import Reach

_LINKS = TO | {"onto"}
_GAP_COST = 5.0  # log odds against words between two objects that belong to neither


class LearnedDatives(Cascade):
    weights = WEIGHTS
    view = View(before=3, after=10, landmarks=tuple(sorted(TO)))
    reach = Reach(before=70, after=190)
    also_by_rule = frozenset({"passive", "fixed", "coordinated"})
    only_with_rule = frozenset({"imperative", "phrasal", "question"})
    adjustments = ADJUSTMENTS

    def locate(self, sighting: Sighting) -> Located | None:
        variant = max(self.alternation.variants, key=sighting.answers[FRAME].__getitem__)
        recipient = sighting.head("recipient", sighting.tokens)
        theme = None if recipient is None else sighting.head("theme", sighting.tokens, besides=(recipient,))
        if recipient is None or theme is None:
            return None
        reading, verb = sighting.reading, sighting.word
        posts = sorted([-1, verb, recipient, theme, len(sighting.tokens)])
        rooms = {"recipient": Room.between(posts, recipient), "theme": Room.between(posts, theme)}
        if variant == "PP" and not _split_at_to(reading, verb, **rooms):
            return None
        if variant == "DO" and min(recipient, theme) > verb:
            _split_between(reading, *rooms.values())
        spans = {role: room.phrase(reading, verb) for role, room in rooms.items()}
        return Located(sighting.span, variant, roles_of(reading.parse.document.text, variant, **spans))


def _split_at_to(reading: Reading, verb: int, recipient: Room, theme: Room) -> bool:
    """The recipient starts after a "to", unless it is fronted and that comes later. False if there is none."""
    links = [index for index in recipient.firsts[:-1] if _is_link(reading, index)]
    if not links:
        return recipient.head < verb and not _LINKS.isdisjoint(reading.words[recipient.head :])
    starts = reading.first_scores(recipient.head)
    to = max(links, key=lambda index: starts[index + 1 : min(index + 3, recipient.head + 1)].max())
    recipient.firsts = range(to + 1, recipient.head + 1)
    if theme.head < to:
        theme.lasts = range(theme.head, min(theme.lasts.stop, to))
    else:
        _split_between(reading, recipient, theme)
    return True


def _is_link(reading: Reading, index: int) -> bool:
    """The "to" of an infinitive is none."""
    return reading.words[index].lower() in _LINKS and reading.tagged().doc[index + 1].tag_ != "VB"


def _split_between(reading: Reading, *rooms: Room) -> None:
    """Where two phrases compete for the words between their heads, the best pair of edges wins."""
    first, second = sorted(rooms, key=attrgetter("head"))
    if first.lasts.stop != second.head:
        return
    ends = reading.last_scores(first.head)[first.head : second.head]
    starts = reading.first_scores(second.head)[first.head + 1 : second.head + 1]
    touching, apart = ends + starts, np.maximum.accumulate(ends) + starts - _GAP_COST
    border = first.head + 1 + int(np.maximum(touching, apart).argmax())
    if touching.max() >= apart.max():
        first.lasts, second.firsts = range(border - 1, border), range(border, border + 1)
    else:
        first.lasts, second.firsts = range(first.head, border), range(border, second.head + 1)
