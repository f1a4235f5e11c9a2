"""The record of a study's jobs. Workers pick them up from here; see jobs/."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import case, delete, func, or_, select, update
from sqlalchemy.orm import Session

from alternant.errors import NotFoundError
from alternant.studies.tables import Job, Upload


class State(StrEnum):
    HELD = "held"  # its files are still arriving, or it waits for the owner's word
    WAITING = "waiting"
    QUEUED = "queued"  # handed to the workers
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.WAITING, State.QUEUED)


@dataclass(frozen=True)
class JobReport:
    """A job together with its children."""

    id: int
    task: str
    title: str
    state: Literal["held", "working", "done", "failed", "cancelled"]
    share_done: float
    words_done: int
    messages: Sequence[str]


def submit(db: Session, study_id: int, task: str, title: str, state: State = State.WAITING, **arguments: Any) -> Job:
    job = Job(study_id=study_id, task=task, title=title, state=state, arguments=arguments)
    db.add(job)
    db.flush()
    return job


def job_of(db: Session, study_id: int, job_id: int) -> Job:
    job = db.get(Job, job_id)
    if job is None or job.study_id != study_id:
        raise NotFoundError("This study has no such job.")
    return job


def release(db: Session, job: Job, **arguments: Any) -> None:
    """Start a held job."""
    held = update(Job).where(Job.id == job.id, Job.state == State.HELD)
    db.execute(held.values(state=State.WAITING, arguments=job.arguments | arguments))


def cancel(db: Session, job: Job) -> None:
    """What it has stored so far stays."""
    unfinished = update(Job).where(Job.state.in_([State.HELD, *ACTIVE]))
    db.execute(unfinished.where(or_(Job.id == job.id, Job.parent_id == job.id)).values(state=State.CANCELLED))
    db.execute(delete(Upload).where(Upload.job_id == job.id))


def job_reports(db: Session, study_id: int, limit: int = 20) -> list[JobReport]:
    """The latest first."""
    top = select(Job).where(Job.study_id == study_id, Job.parent_id.is_(None))
    return [job_report(db, job) for job in db.scalars(top.order_by(Job.id.desc()).limit(limit))]


def job_report(db: Session, job: Job) -> JobReport:
    words = dict(
        db.execute(select(Job.state, func.sum(Job.total)).filter_by(parent_id=job.id).group_by(Job.state)).all()
    )
    states = {job.state, *words}
    state: Any = next((s for s in (State.HELD, State.FAILED, State.CANCELLED) if s in states), State.DONE).value
    own_share = 1 if job.state == State.DONE else job.done / max(job.total, 1)
    words_done = int(words.get(State.DONE, 0))
    failures = db.scalars(select(Job.messages).filter_by(parent_id=job.id, state=State.FAILED).limit(5))
    return JobReport(
        id=job.id,
        task=job.task,
        title=job.title,
        state="working" if states & set(ACTIVE) else state,
        share_done=own_share * (words_done / max(int(sum(words.values())), 1) if words else 1),
        words_done=words_done,
        messages=list(dict.fromkeys([*job.messages, *(message for failure in failures for message in failure)])),
    )


def status(db: Session, study_id: int) -> Literal["working", "ready", "failed"]:
    """Failed only while the latest job is one that failed."""
    any_active = func.max(case((Job.state.in_(ACTIVE), 1), else_=0))
    if db.scalar(select(any_active).where(Job.study_id == study_id)):
        return "working"
    return "failed" if any(report.state == "failed" for report in job_reports(db, study_id, 1)) else "ready"


def detect_again(db: Session, study_id: int) -> Job:
    """Any earlier run is cancelled, so that its batches cannot overwrite this one's."""
    for earlier in db.scalars(select(Job).filter_by(study_id=study_id, task="detect_again")).all():
        cancel(db, earlier)
    return submit(db, study_id, "detect_again", "Detection")
