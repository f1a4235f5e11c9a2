"""The schema. Every change here ships with a migration."""

import secrets
import time
from typing import Annotated, Any

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, String, TypeDecorator, UniqueConstraint
from sqlalchemy import text as sql
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Json = dict[str, Any]
Key = Annotated[int, mapped_column(primary_key=True)]
Now = Annotated[float, mapped_column(default=time.time)]  # every time is seconds since 1970
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}  # a late answer must not reach a newer item with the same id


class Text(TypeDecorator[str]):
    """A string that both databases take: Postgres refuses NUL, so it is replaced, keeping offsets."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: object) -> str | None:
        return value and value.replace("\0", "\ufffd")


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {str: Text, float: Double, Json: JSON(none_as_null=True), list[Any]: JSON}  # noqa: RUF012


def part_of(table: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class Person(Base):
    __tablename__ = "people"

    id: Mapped[Key]
    name: Mapped[str]
    login: Mapped[str] = mapped_column(unique=True)  # the name, case-folded
    password_hash: Mapped[str] = mapped_column(default="")
    runs_site: Mapped[bool] = mapped_column(default=False)  # signs in by the link that `serve` prints


class Guess(Base):
    """Recent wrong passwords for a name, whether or not anyone has that name."""

    __tablename__ = "guesses"

    digest: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
    last: Mapped[float] = mapped_column(index=True)


class Credential(Base):
    """A secret that stands for a person: a session, an API token or a link. Only its digest is kept."""

    __tablename__ = "credentials"

    id: Mapped[Key]
    person_id: Mapped[int] = part_of("people", index=True)
    kind: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str] = mapped_column(default="")
    issued_by: Mapped[int | None]  # for a reset link: the owner who made it, unless it came from the command line
    created: Mapped[Now]
    expires: Mapped[float | None]


class Study(Base):
    __tablename__ = "studies"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Key]
    name: Mapped[str]
    kind: Mapped[str]  # a module of studies/kinds
    subject: Mapped[str]  # what its kind is to look for, such as the alternation's name
    settings: Mapped[Json] = mapped_column(default=dict)  # the kind's own
    plan: Mapped[Json] = mapped_column(default=dict)
    own_features: Mapped[Json] = mapped_column(default=dict)  # name -> {"definition", "levels"}
    guidelines: Mapped[str] = mapped_column(default="")
    seed: Mapped[int] = mapped_column(default=lambda: secrets.randbits(31))
    changes: Mapped[int] = mapped_column(default=0)  # counts every change to its data other than a judgement
    created: Mapped[Now]


class Member(Base):
    __tablename__ = "members"

    study_id: Mapped[int] = part_of("studies", primary_key=True)
    person_id: Mapped[int] = part_of("people", primary_key=True)
    role: Mapped[str]
    seen_until: Mapped[int] = mapped_column(default=0)  # the last judgement that they can have seen
    removed: Mapped[bool] = mapped_column(default=False)  # the row stays, so that coming back does not make them blind


class Invitation(Base):
    __tablename__ = "invitations"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies", index=True)
    role: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    joined: Mapped[int] = mapped_column(default=0)
    created: Mapped[Now]
    expires: Mapped[float]


class Asset(Base):
    """Something that a study keeps under a name: a trained model, a reference table, a saved subset."""

    __tablename__ = "assets"

    study_id: Mapped[int] = part_of("studies", primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Job(Base):
    """Long work for a worker. A job may split itself into child jobs, which any worker can take."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    key: Mapped[str] = mapped_column(default=lambda: secrets.token_hex(16))  # its workflow's id
    study_id: Mapped[int] = part_of("studies", index=True)
    parent_id: Mapped[int | None] = part_of("jobs", index=True)
    task: Mapped[str]  # a module of jobs/tasks
    title: Mapped[str] = mapped_column(default="")
    arguments: Mapped[Json] = mapped_column(default=dict)
    priority: Mapped[int] = mapped_column(default=1)  # lowest first
    state: Mapped[str]
    done: Mapped[int] = mapped_column(BigInteger, default=0)
    total: Mapped[int] = mapped_column(BigInteger, default=0)
    messages: Mapped[list[Any]] = mapped_column(default=list)
    result: Mapped[Json | None]
    worker: Mapped[str] = mapped_column(default="")  # the one that last started it
    starts: Mapped[int] = mapped_column(default=0)  # only the latest start may write
    deaths: Mapped[int] = mapped_column(default=0)  # of workers that were running it, since it last made progress
    created: Mapped[Now]


class Upload(Base):
    """A piece of an uploaded file, kept until its job is done, so that a worker needs only the database."""

    __tablename__ = "uploads"

    job_id: Mapped[int] = part_of("jobs", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    data: Mapped[bytes]


class Worker(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    heartbeat: Mapped[float]


class StoredDocument(Base):
    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("study_id", "name"), Index(None, "study_id", "digest"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    name: Mapped[str]
    digest: Mapped[str]  # of its whole text
    source: Mapped[str]  # the key of the job that brought it, and its number there
    words: Mapped[int] = mapped_column(BigInteger, default=0)
    speakers: Mapped[list[Any]] = mapped_column(default=list)


class Part(Base):
    """A `Document` as the readers give it: a whole text, or a stretch of a long one."""

    __tablename__ = "parts"
    __table_args__ = (UniqueConstraint("document_id", "start"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    document_id: Mapped[int] = part_of("documents")
    start: Mapped[int] = mapped_column(BigInteger)
    words: Mapped[int]
    detected: Mapped[bool] = mapped_column(default=False)
    detected_with: Mapped[str] = mapped_column(default="")  # the versions of the software and its models, as JSON
    content: Mapped[bytes]  # compressed JSON


class Detail(Base):
    """One cell of metadata, on a document or on a speaker."""

    __tablename__ = "details"

    study_id: Mapped[int] = part_of("studies", primary_key=True)
    of_speaker: Mapped[bool] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)  # the document's name or the speaker's id
    value: Mapped[str]


class Round(Base):
    """One question, put about some items."""

    __tablename__ = "rounds"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies", index=True)
    kind: Mapped[str]
    name: Mapped[str]
    feature: Mapped[str] = mapped_column(default="")  # whose value is asked; none for the study's main question
    created: Mapped[Now]


_FATE = ("doubted_by", "excluded_by", "accepted", "restored", "outcome", "judged", "variant", "lemma")
_LINE = ("document_id", "anchor", "id", "round_id", *_FATE, "probability", "shuffle", "first_phrase", "second_phrase")
# Postgres answers from an index alone only for rows that were vacuumed since they were last written.
_VACUUM_SOON = {"autovacuum_vacuum_scale_factor": 0.005, "autovacuum_vacuum_insert_scale_factor": 0.005}


class Item(Base):
    """What a person judges."""

    __tablename__ = "items"
    __table_args__ = (
        UniqueConstraint("study_id", "document_id", "anchor"),
        Index(None, "part_id"),
        # A row has 2 kB, so counting, selecting and sorting read only these, each of which holds all that they ask.
        Index("fates", "study_id", *_FATE),
        Index("lines", "study_id", *_LINE, "speaker"),
        Index("sentences", "study_id", *_LINE, "speaker", "search"),
        NEVER_REUSE_IDS | {"postgresql_with": _VACUUM_SOON},
    )

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    document_id: Mapped[int] = mapped_column()
    part_id: Mapped[int] = part_of("parts")
    anchor: Mapped[int] = mapped_column(BigInteger)
    round_id: Mapped[int] = mapped_column()  # the round that decides it
    shuffle: Mapped[int]  # its place in the study's seeded random order
    restored: Mapped[bool] = mapped_column(default=False)  # in the queue, whatever the machine says

    # Copied out of the payload, to select and count by.
    lemma: Mapped[str]
    variant: Mapped[str]
    first_phrase: Mapped[str] = mapped_column(default="")  # its start, case-folded, to sort by
    second_phrase: Mapped[str] = mapped_column(default="")
    speaker: Mapped[str]
    probability: Mapped[float]
    accepted: Mapped[bool]
    excluded_by: Mapped[str]
    doubted_by: Mapped[str]

    # Worked out from the judgements.
    outcome: Mapped[str] = mapped_column(default="open")
    judged: Mapped[bool] = mapped_column(default=False)
    decision: Mapped[Json | None]  # by, reason, note, and the agreed corrections with the changes that follow
    coded: Mapped[Json | None]  # feature -> the value decided in a round of its own

    search: Mapped[str]  # the sentence, case-folded
    payload: Mapped[Json]  # the machine's latest row
    shown: Mapped[Json | None]  # the row that people were given, if a later detection read the item differently
    context: Mapped[Json]  # the words around the sentence, so that a card needs no document


class Entry(Base):
    """An item in a round."""

    __tablename__ = "entries"
    __table_args__ = (
        Index("queue", "round_id", "rank", sqlite_where=sql("taken < needed"), postgresql_where=sql("taken < needed")),
        Index("states", "round_id", "state", "answered", "needed", "item_id"),
        Index(None, "item_id"),
    )

    round_id: Mapped[int] = part_of("rounds", primary_key=True)
    item_id: Mapped[int] = part_of("items", primary_key=True)
    rank: Mapped[int]
    needed: Mapped[int]  # how many people are to answer
    answered: Mapped[int] = mapped_column(default=0)
    taken: Mapped[int] = mapped_column(default=0)  # answered, or leased
    offered: Mapped[bool] = mapped_column(default=False)  # it has been leased at some time
    state: Mapped[str] = mapped_column(default="open")
    guide: Mapped[Json | None]  # in training: the owner's value and explanation


class Lease(Base):
    __tablename__ = "leases"
    __table_args__ = (Index(None, "person_id", "round_id"), Index(None, "round_id", "expires"))

    item_id: Mapped[int] = part_of("items", primary_key=True)
    round_id: Mapped[int] = part_of("rounds", primary_key=True)
    person_id: Mapped[int] = part_of("people", primary_key=True)
    expires: Mapped[float]


class Judgement(Base):
    """One person's answer about one item in one round. Rows are only ever added."""

    __tablename__ = "judgements"
    __table_args__ = (
        # The outbox retries, so the same answer may arrive twice.
        UniqueConstraint("item_id", "round_id", "person_id", "sequence"),
        Index(None, "round_id", "person_id", "id"),
        Index(None, "round_id", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Key]
    item_id: Mapped[int] = part_of("items")
    round_id: Mapped[int] = part_of("rounds")
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    sequence: Mapped[int] = mapped_column(BigInteger)  # when it was given, in milliseconds; the highest is current
    verdict: Mapped[str]  # or the feature's value
    reason: Mapped[str] = mapped_column(default="")
    note: Mapped[str] = mapped_column(default="")
    corrections: Mapped[Json | None]  # what the person set
    changes: Mapped[Json | None]  # every column that differs as a result
    adjudicates: Mapped[bool] = mapped_column(default=False)
    blind: Mapped[bool]  # its author cannot have seen anyone else's answer
    received: Mapped[Now]


class Snapshot(Base):
    """A set as it once was. Nothing about it changes once it has its files."""

    __tablename__ = "snapshots"
    __table_args__ = (UniqueConstraint("study_id", "name"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    job_id: Mapped[int] = mapped_column()  # that freezes it
    name: Mapped[str]
    set_name: Mapped[str]
    made_by: Mapped[str]
    created: Mapped[Now]
    rows: Mapped[int] = mapped_column(default=0)
    codebook: Mapped[Json] = mapped_column(default=dict)
    provenance: Mapped[Json] = mapped_column(default=dict)
    files: Mapped[Json | None]  # format -> {"sha256", "bytes"}


class SnapshotPiece(Base):
    __tablename__ = "snapshot_pieces"

    snapshot_id: Mapped[int] = part_of("snapshots", primary_key=True)
    format: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]  # compressed


class Merge(Base):
    """A spreadsheet on its way back into a study."""

    __tablename__ = "merges"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies", index=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    job_id: Mapped[int] = mapped_column()  # that previews it or, once it is confirmed, applies it
    name: Mapped[str]  # the file's
    created: Mapped[Now]
    confirmed: Mapped[bool] = mapped_column(default=False)
    preview: Mapped[bytes | None] = mapped_column(deferred=True)  # compressed JSON


class AuditedWord(Base):
    """A word that detection dropped, in the sample of a recall audit."""

    __tablename__ = "audited_words"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies", index=True)
    document_id: Mapped[int]
    document: Mapped[str]
    speaker: Mapped[str]
    anchor: Mapped[int] = mapped_column(BigInteger)
    stratum: Mapped[str]
    before: Mapped[str]
    word: Mapped[str]
    after: Mapped[str]
    answer: Mapped[str] = mapped_column(default="")  # a variant, or "none"; empty until someone answers
    person_id: Mapped[int | None] = mapped_column(ForeignKey("people.id"))
