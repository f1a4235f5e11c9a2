"""A query that reads all of a large study's items, shared among the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import ColumnElement, Executable, select, true
from sqlalchemy.orm import Session

from alternant.studies.tables import Item

MANY_ITEMS = 50_000
_THREADS = min(os.cpu_count() or 1, 4)
_STRETCHES = 2 * _THREADS  # they differ in size, so a thread that is done early takes another
# Postgres's own workers would compete with the threads, and compiling takes longer than it saves.
_PLAIN = "SELECT set_config('max_parallel_workers_per_gather', '0', true), set_config('jit', 'off', true)"


def in_stretches(db: Session, study_id: int, query: Callable[[ColumnElement[bool]], Executable]) -> list[list[Any]]:
    """The rows of a query on each stretch of the study's documents. `query` is given the condition for a stretch.

    Only for reading: it may end `db`'s transaction.
    """
    documents = select(Item.document_id).where(Item.study_id == study_id).limit(1)
    if db.scalar(documents.offset(MANY_ITEMS)) is None:
        return [list(db.execute(query(true())))]
    first, last = (db.scalars(documents.order_by(end)).one() for end in (Item.document_id, Item.document_id.desc()))
    step = (last - first) // _STRETCHES + 1

    def rows_from(start: int) -> list[Any]:
        with db.get_bind().engine.connect() as connection:
            if connection.dialect.name == "postgresql":
                connection.exec_driver_sql(_PLAIN)
            return list(connection.execute(query(Item.document_id.between(start, start + step - 1))))

    db.commit()  # which frees its connection: requests that each held one while waiting for more could use up the pool
    with ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(rows_from, range(first, last + 1, step)))
