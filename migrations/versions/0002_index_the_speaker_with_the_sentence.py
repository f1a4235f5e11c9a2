"""Index the speaker with the sentence"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

COLUMNS = """study_id document_id anchor id round_id doubted_by excluded_by accepted restored outcome judged variant
lemma probability shuffle first_phrase second_phrase speaker search""".split()  # noqa: SIM905
INDEXED_BYTES = 2_000


def upgrade() -> None:
    op.drop_index("sentences", "items")
    items, run = sa.table("items", *map(sa.column, COLUMNS)), op.get_bind().execute
    long = sa.func.length(items.c.speaker) + sa.func.length(items.c.search) > INDEXED_BYTES // 4
    for id, speaker, search in run(sa.select(items.c.id, items.c.speaker, items.c.search).where(long)).all():
        fitting = search.encode()[: max(INDEXED_BYTES - len(speaker.encode()), 0)].decode(errors="ignore")
        if fitting != search:
            run(items.update().where(items.c.id == id).values(search=fitting))
    op.create_index("sentences", "items", COLUMNS)
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE items SET (autovacuum_vacuum_insert_scale_factor = 0.005)")
    else:  # of two indexes that would do, SQLite reads the newer, which must be the smaller
        op.drop_index("lines", "items")
        op.create_index("lines", "items", COLUMNS[:-1])
