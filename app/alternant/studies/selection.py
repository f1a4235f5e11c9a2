"""Picking items out of a study: for the concordance, the funnel's links, and new rounds."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator
from sqlalchemy import ColumnElement, Select, and_, exists, func, select, tuple_
from sqlalchemy.orm import Session

from alternant.errors import InputError
from alternant.studies.checking.judgements import Id
from alternant.studies.items import MERGED, PHRASES, searchable
from alternant.studies.kinds import kind_of
from alternant.studies.metadata import has_value
from alternant.studies.tables import Item, Judgement, Study

FEW = 2_000
_PLACE = (Item.document_id, Item.anchor)
ANY = "*"
_LET_IN = Item.restored | ((Item.outcome != "open") & (Item.excluded_by != MERGED))  # a merge overrides an answer
STAGES: dict[str, tuple[str, ColumnElement[bool]]] = {
    "queue": ("In the queue", (Item.excluded_by == "") | _LET_IN),
    "accepted": ("Accepted by the machine", Item.accepted.expression),
    "unlikely": ("Unlikely, says the machine", and_(~Item.accepted, Item.excluded_by == "", Item.doubted_by == "")),
    "doubted": ("Doubted by a filter", and_(Item.excluded_by == "", Item.doubted_by != "")),
    "filtered": ("Excluded by a filter, whether restored or not", Item.excluded_by != ""),
    "excluded": ("Excluded by any filter", (Item.excluded_by != "") & ~_LET_IN),
    "restored": ("Restored, added or judged all the same", (Item.excluded_by != "") & _LET_IN),
}


class Selection(BaseModel):
    """Items that meet every condition that is given."""

    q: str = Field("", max_length=500, description="Words in the sentence")
    lemma: str = ""
    variant: str = ""
    stage: Literal["", "queue", "accepted", "unlikely", "doubted", "filtered", "excluded", "restored"] = ""
    filter: str = Field("", description="The filter that excluded or doubted it")
    outcome: Literal["", "keep", "reject", "unsure", "disputed", "open"] = ""
    column: str = Field("", description="A metadata column, which has to hold `value`")
    value: str = Field("", description="Empty for the items that have none, * for any")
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
        if self.column and self.value != ANY:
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
    keys = (*known[sort.removeprefix("-")], *_PLACE)
    in_order, reverse = list(keys), [key.desc() for key in keys]
    if sort.startswith("-"):
        in_order, reverse = reverse, in_order
    # One pass through an index counts them and, if they are few, finds them all.
    conditions = selection.conditions(db, study)
    first = db.connection().execute(select(Item.id, *_PLACE).where(*conditions).order_by(*_PLACE).limit(FEW)).all()
    if len(first) < FEW:
        few = select(Item.id).where(Item.id.in_([item.id for item in first])).order_by(*in_order)
        return _items(db, few.offset(skip).limit(limit), in_order), len(first)

    def count() -> int:
        with Session(db.get_bind()) as own:
            return FEW + own.scalars(select(func.count()).where(*conditions, tuple_(*_PLACE) > first[-1][1:])).one()

    with ThreadPoolExecutor(1) as beside:  # sorting takes a pass of its own
        total, found = beside.submit(count), select(Item.id).where(*conditions)
        if skip > FEW and (left := max(total.result() - skip, 0)) < skip:  # nearer the end
            page = found.order_by(*reverse).offset(max(left - limit, 0)).limit(min(left, limit))
        else:
            page = found.order_by(*in_order).offset(skip).limit(limit)
        return _items(db, page, in_order), total.result()


def _items(db: Session, ids: Select[int], in_order: Sequence[Any]) -> Sequence[Item]:
    return db.scalars(select(Item).where(Item.id.in_(db.scalars(ids).all())).order_by(*in_order)).all()
