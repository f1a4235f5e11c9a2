"""Bringing a store up to this version's schema."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import DBAPIError

from alternant.errors import SetupError
from alternant.resources import folder
from alternant.settings import Settings
from alternant.studies.database import Database


def open_database(settings: Settings) -> Database:
    """The store, created or migrated if need be."""
    database = Database(settings)
    try:
        migrate(database)
    except DBAPIError as error:
        raise SetupError(f"Cannot open the database at {database.url}: {error.orig}") from error
    return database


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(folder("migrations")).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    with database.write() as db:
        connection = config.attributes["connection"] = db.connection()
        if not database.file:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")  # the site and its workers start together
        current = MigrationContext.configure(connection).get_current_revision()
        if current == scripts.get_current_head():
            return
        if current and current not in {script.revision for script in scripts.walk_revisions()}:
            raise SetupError("This database was written by a newer version of Alternant. Upgrade to open it.")
        if current and database.file:
            copy_sqlite(database.file, database.file.with_suffix(f".before-{scripts.get_current_head()}.sqlite"))
        command.upgrade(config, "head")


def copy_sqlite(source: Path, target: Path) -> None:
    """A consistent copy, even while others write."""
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)
