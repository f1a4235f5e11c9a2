"""A selection's items in order, a page at a time. Any page costs one pass through an index."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, String, func, select, true, tuple_
from sqlalchemy.orm import Session

from alternant.errors import InputError
from alternant.studies.items import PHRASES
from alternant.studies.kinds import kind_of
from alternant.studies.selection import Selection
from alternant.studies.stretches import in_stretches
from alternant.studies.tables import Item, Study


@dataclass(frozen=True)
class Lines:
    items: Sequence[Item]
    earlier: int  # lines before these
    later: int

    @property
    def total(self) -> int:
        return self.earlier + len(self.items) + self.later


def orders(study: Study) -> dict[str, Any]:
    """The ways to sort a study's items, by name. Equal ones stay in the order of the text."""
    kind = kind_of(study)
    return {
        "text": Item.document_id,
        "random": Item.shuffle,
        "probability": Item.probability,
        "outcome": Item.outcome,
        **{name: getattr(Item, field) for field, name in kind.groups.items()},
        **{name: func.lower(Item.payload[name].as_string(), type_=String) for name in kind.phrases},
        **{name: getattr(Item, field) for field, name in zip(PHRASES, kind.phrases, strict=False)},
    }


def find_lines(
    db: Session,
    study: Study,
    selection: Selection,
    sort: str,
    limit: int,
    *,
    after: int | None = None,
    before: int | None = None,
) -> Lines:
    """The first lines, or those after or before an item. `sort` is one of the `orders`, with a minus to reverse it."""
    keys = (_sort_key(db, study, sort.removeprefix("-")), Item.document_id, Item.anchor)
    mark = db.execute(select(*keys).where(Item.study_id == study.id, Item.id == (before or after))).first()
    backwards = bool(mark and before)
    descending = sort.startswith("-") != backwards
    beyond = true() if mark is None else tuple_(*keys) < tuple(mark) if descending else tuple_(*keys) > tuple(mark)
    conditions = selection.conditions(db, study)

    leading, total, ahead = _leading_documents(db, study, conditions, keys[0], beyond, descending, limit)
    near = [Item.document_id.in_([document for _, document in leading]), beyond]
    if len(leading) == limit:  # no line of the page comes after the last of these, which spares long documents a sort
        near.append(keys[0] >= leading[-1][0] if descending else keys[0] <= leading[-1][0])
    in_order = [key.desc() if descending else key for key in keys]
    page = select(*keys, Item.id).where(*near, *conditions).order_by(*in_order).limit(limit)
    found = sorted(chain(*in_stretches(db, study.id, page.where)), reverse=descending)[:limit]
    items = db.scalars(select(Item).where(Item.id.in_([row.id for row in found])).order_by(*in_order)).all()
    passed, left = total - ahead, max(ahead - len(items), 0)
    return Lines(items[::-1], left, passed) if backwards else Lines(items, passed, left)


def _sort_key(db: Session, study: Study, name: str) -> Any:
    known = orders(study)
    if name not in known:
        raise InputError(f"Items cannot be sorted by “{name}”. Choose from: {', '.join(known)}.")
    key = known[name]
    is_text = isinstance(getattr(key.type, "impl", key.type), String)
    # By code point, as SQLite and Python compare.
    return key.collate("C") if is_text and db.get_bind().dialect.name == "postgresql" else key


def _leading_documents(
    db: Session,
    study: Study,
    conditions: Sequence[ColumnElement[bool]],
    key: Any,
    beyond: ColumnElement[bool],
    descending: bool,
    limit: int,
) -> tuple[list[tuple[Any, int]], int, int]:
    """The documents with the next lines, each after its own next key; how many lines there are; how many are ahead.

    The next n lines lie in the n documents whose own next lines come first. The index is in the order of documents,
    so those are found while counting, with no sorting of items.
    """
    lead = (func.max if descending else func.min)(key).filter(beyond).label("lead")
    counts = func.sum(func.count()).over().label("total"), func.sum(func.count().filter(beyond)).over().label("ahead")
    in_order = [(part.desc() if descending else part.asc()).nulls_last() for part in (lead, Item.document_id)]
    leads = select(lead, Item.document_id, *counts).where(*conditions).group_by(Item.document_id)
    stretches = [rows for rows in in_stretches(db, study.id, leads.order_by(*in_order).limit(limit).where) if rows]
    leading = sorted((row for rows in stretches for row in rows if row.lead is not None), reverse=descending)
    return (
        [(row.lead, row.document_id) for row in leading[:limit]],
        sum(int(rows[0].total) for rows in stretches),
        sum(int(rows[0].ahead) for rows in stretches),
    )
