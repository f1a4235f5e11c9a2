"""The store, on SQLite or Postgres, and the three ways to open a transaction on it."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock
from sqlalchemy import Connection, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session

from alternant.errors import SetupError
from alternant.settings import Settings

BULK_ROWS = 500
BULK_PAUSE = 0.1  # seconds left to judgements between two bulk commits on SQLite


class Database:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.file: Path | None = None
        if settings.database_url:
            self.url = _postgres_url(settings.database_url)
        else:
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.file = settings.data.resolve() / "alternant.sqlite"
            self.url = make_url("sqlite://").set(database=str(self.file))
        self.engine = create_engine(
            self.url,
            json_serializer=lambda value: orjson.dumps(value, default=list, option=orjson.OPT_SERIALIZE_NUMPY).decode(),
            json_deserializer=orjson.loads,
            pool_size=10,
            max_overflow=-1 if self.file else 10,
            pool_pre_ping=not self.file,
        )
        self._writer = self.engine.execution_options(writes=True)
        # Threads wait in line here; SQLite's own wait is to sleep and try again, which is slower and unfair.
        self._turn: AbstractContextManager[Any] = threading.Lock() if self.file else nullcontext()
        if self.file:
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)

    def read(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A short transaction, committed on leaving. On SQLite, everyone else's writes wait for it."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def bulk(self) -> Iterator[Session]:
        """One of many transactions of up to BULK_ROWS rows. All processes together leave a pause between two."""
        if not self.file:
            with self.write() as session:
                yield session
            return
        last_commit = self.file.with_suffix(".bulk")
        with FileLock(self.file.with_suffix(".lock"), poll_interval=0.01):
            if last_commit.exists():
                time.sleep(min(max(last_commit.stat().st_mtime + BULK_PAUSE - time.time(), 0), BULK_PAUSE))
            with self.write() as session:
                yield session
            last_commit.touch()


def upsert(db: Session, table: Any) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can be told what to do on a conflict."""
    return (sqlite if db.get_bind().dialect.name == "sqlite" else postgresql).insert(table)


def _postgres_url(address: str) -> Any:
    message = "ALTERNANT_DATABASE_URL must look like postgresql://user:password@host/database. Unset it for SQLite."
    try:
        url = make_url(address)
    except ArgumentError as error:
        raise SetupError(message) from error
    if not url.drivername.startswith("postgres"):
        raise SetupError(message)
    return url.set(drivername="postgresql+psycopg")


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves
    for pragma in ("busy_timeout=60000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A plain BEGIN that later writes fails at once if someone else has written in between.
    begin = "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    connection.connection.cursor().execute(begin)
