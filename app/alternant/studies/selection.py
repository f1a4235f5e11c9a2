"""Picking items out of a study: for the concordance, the funnel's links, and new rounds."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator
from sqlalchemy import ColumnElement, and_, exists, func, select
from sqlalchemy.orm import Session

from alternant.errors import InputError
from alternant.studies.checking.judgements import Id
from alternant.studies.checking.plans import IN_QUEUE
from alternant.studies.items import searchable
from alternant.studies.kinds import kind_of
from alternant.studies.metadata import has_value
from alternant.studies.tables import Item, Judgement, Study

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
                exists().where(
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
    }


def count_items(db: Session, study: Study, selection: Selection) -> int:
    return db.scalars(select(func.count()).select_from(Item).where(*selection.conditions(db, study))).one()


def find_items(db: Session, study: Study, selection: Selection, sort: str, skip: int, limit: int) -> Sequence[Item]:
    """`sort` names one of the `orders`, with a minus sign before it for the reverse."""
    known = orders(study)
    if sort.removeprefix("-") not in known:
        raise InputError(f"Items cannot be sorted by “{sort}”. Choose from: {', '.join(known)}.")
    keys = (*known[sort.removeprefix("-")], Item.document_id, Item.anchor)
    in_order = [key.desc() for key in keys] if sort.startswith("-") else keys
    ids = db.scalars(
        select(Item.id).where(*selection.conditions(db, study)).order_by(*in_order).offset(skip).limit(limit)
    )
    return db.scalars(select(Item).where(Item.id.in_(ids.all())).order_by(*in_order)).all()
