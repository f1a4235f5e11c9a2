"""The pairs of annotations that a study's reports compare."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from alternant.clauses.sentences import moved
from alternant.clauses.spans import Clause
from alternant.studies.checking.answers import training_items
from alternant.studies.clauses.readings import Reading
from alternant.studies.items import decided_row, shown_row
from alternant.studies.tables import Item, Judgement, Study


class Overlap(NamedTuple):
    answers: list[dict[int, list[Clause]]]  # for each sentence, each person's spans
    prompted: int  # answers left out because they began from the model's spans


class Correction(NamedTuple):
    item_id: int
    suggested: Reading
    decided: Reading


def overlap(db: Session, study: Study, *, with_prompted: bool) -> Overlap:
    """Each person's last accepted answer among those given before they could see anyone else's.

    An answer is prompted if its author ever answered that sentence with the model's spans in view.
    """
    given = (
        select(Judgement, Item.payload, Item.shown)
        .join(Item)
        .where(Item.study_id == study.id, Item.id.not_in(training_items(study.id)))
    )
    others = (
        select(Judgement.item_id)
        .join(Item)
        .where(Item.study_id == study.id, ~Judgement.adjudicates)
        .group_by(Judgement.item_id)
    )
    given = given.where(Judgement.blind, Item.id.in_(others.having(func.count(Judgement.person_id.distinct()) > 1)))
    latest: dict[tuple[int, int], dict[int, list[Clause] | None]] = defaultdict(dict)
    prompted = set()
    for judgement, payload, shown in db.execute(given.order_by(Judgement.sequence)):
        row = (shown or payload) | (judgement.changes or {})
        if not row.get("unaided"):
            prompted.add((judgement.item_id, judgement.person_id))
        clauses = moved(Reading.of(row).clauses, row["sentence_start"])
        latest[judgement.item_id, judgement.round_id][judgement.person_id] = (
            clauses if judgement.verdict == "keep" else None
        )
    # A reopened sentence counts once, by the last round in which two people answered it.
    by_item, left_out = {}, {}
    for (item_id, _), answers in sorted(latest.items()):
        kept = {person: clauses for person, clauses in answers.items() if clauses is not None}
        own = {
            person: clauses for person, clauses in kept.items() if with_prompted or (item_id, person) not in prompted
        }
        left_out[item_id] = len(kept) - len(own)
        if len(own) > 1:
            by_item[item_id] = own
    return Overlap(list(by_item.values()), sum(left_out.values()))


def corrections(db: Session, study: Study) -> Iterator[Correction]:
    """Each accepted sentence, with the spans that the model had for it when people saw it."""
    kept = (
        select(Item).where(Item.study_id == study.id, Item.outcome == "keep", Item.excluded_by == "").order_by(Item.id)
    )
    for item in db.scalars(kept.execution_options(yield_per=500)):
        yield Correction(item.id, Reading.of(shown_row(item)), Reading.of(decided_row(item)))
