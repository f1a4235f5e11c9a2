"""Picking items out of a study: for the concordance, the funnel's links, and new rounds."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator
from sqlalchemy import ColumnElement, and_, exists, func, select, tuple_
from sqlalchemy.orm import Session

from alternant.errors import InputError
from alternant.studies.checking.judgements import Id
from alternant.studies.checking.plans import IN_QUEUE
from alternant.studies.items import PHRASES, searchable
from alternant.studies.kinds import kind_of
from alternant.studies.metadata import has_value
from alternant.studies.tables import Item, Judgement, Study

FEW = 2_000
STAGES: dict[str, tuple[str, ColumnElement[bool]]] = {
    "queue": ("In the queue", IN_QUEUE),
    "accepted": ("Accepted by the machine", Item.accepted.expression),
    "unlikely": ("Unlikely, says the machine", and_(~Item.accepted, Item.excluded_by == "", Item.doubted_by == "")),
    "excluded": ("Excluded by any filter", ~IN_QUEUE),
    "restored": ("Restored or added", and_(Item.restored, Item.excluded_by != "")),
}


class Selection(BaseModel):
    """Items that meet every condition that is given."""

    q: str = Field("", max_length=500, description="Words in the sentence")
    lemma: str = ""
    variant: str = ""
    stage: Literal["", "queue", "accepted", "unlikely", "excluded", "restored"] = ""
    filter: str = Field("", description="The filter that excluded or doubted it")
    outcome: Literal["", "keep", "reject", "unsure", "disputed", "open"] = ""
    column: str = Field("", description="A metadata column, which has to hold `value`")
    value: str = ""
    person: Id | None = Field(None, description="Someone who has answered it")
    document: Id | None = None
    ids: list[Id] = Field([], max_length=2_000)

    @field_validator("person", "document", mode="before")
    @classmethod
    def _empty_is_none(cls, value: object) -> object:
        return value or None  # as a form sends it

    def conditions(self, db: Session, study: Study) -> list[ColumnElement[bool]]:
        equal = {
            Item.lemma: self.lemma.strip().lower(),
            Item.variant: self.variant,
            Item.outcome: self.outcome,
            Item.document_id: self.document,
        }
        found = [Item.study_id == study.id, *(column == value for column, value in equal.items() if value)]
        if self.q.strip():
            found.append(Item.search.contains(searchable(self.q), autoescape=True))
        if self.stage:
            found.append(STAGES[self.stage][1])
        if self.filter:
            found.append(
                (Item.excluded_by == self.filter) | ((Item.excluded_by == "") & (Item.doubted_by == self.filter))
            )
        if self.column:
            found.append(has_value(db, study, self.column, self.value))
        if self.person:
            found.append(
                Item.judged
                & exists().where(
                    Judgement.item_id == Item.id,
                    Judgement.round_id == Item.round_id,
                    Judgement.person_id == self.person,
                )
            )
        if self.ids:
            found.append(Item.id.in_(self.ids))
        return found


def orders(study: Study) -> dict[str, tuple[Any, ...]]:
    """The ways to sort a study's items, by name."""
    kind = kind_of(study)
    return {
        "text": (),
        "random": (Item.shuffle,),
        "probability": (Item.probability,),
        "outcome": (Item.outcome,),
        **{name: (getattr(Item, field),) for field, name in kind.groups.items()},
        **{name: (func.lower(Item.payload[name].as_string()),) for name in kind.phrases},
        **{name: (getattr(Item, field),) for field, name in zip(PHRASES, kind.phrases, strict=False)},
    }


def count_items(db: Session, study: Study, selection: Selection) -> int:
    return db.scalars(select(func.count()).select_from(Item).where(*selection.conditions(db, study))).one()


def find_items(
    db: Session, study: Study, selection: Selection, sort: str, skip: int, limit: int
) -> tuple[Sequence[Item], int]:
    """A page of the items, and how many there are. `sort` names one of the `orders`, after a minus for the reverse."""
    known = orders(study)
    if sort.removeprefix("-") not in known:
        raise InputError(f"Items cannot be sorted by “{sort}”. Choose from: {', '.join(known)}.")
    place, conditions = (Item.document_id, Item.anchor), selection.conditions(db, study)
    # One pass through the index counts them and, if they are few, finds them all.
    first = db.connection().execute(select(Item.id, *place).where(*conditions).order_by(*place).limit(FEW)).all()
    total = len(first)
    if total < FEW:
        conditions = [Item.id.in_([item.id for item in first])]
    else:
        total += db.scalars(select(func.count()).where(*conditions, tuple_(*place) > first[-1][1:])).one()
    keys = (*known[sort.removeprefix("-")], *place)
    in_order, reverse = list(keys), [key.desc() for key in keys]
    if sort.startswith("-"):
        in_order, reverse = reverse, in_order
    limit = max(min(limit, total - skip), 0)
    after = max(total - skip - limit, 0)
    from_nearer_end = select(Item.id).order_by(*(in_order if skip <= after else reverse)).offset(min(skip, after))
    ids = db.scalars(from_nearer_end.where(*conditions).limit(limit)).all()
    return db.scalars(select(Item).where(Item.id.in_(ids)).order_by(*in_order)).all(), total
