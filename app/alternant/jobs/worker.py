"""A worker process: it turns waiting jobs into DBOS workflows, runs its share, and takes over from the dead."""

import logging
import secrets
import time
from collections.abc import Callable
from contextlib import nullcontext

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID
from filelock import FileLock
from sqlalchemy import delete, select, update
from sqlalchemy.exc import OperationalError

from alternant.jobs.running import run_job
from alternant.studies.database import Database
from alternant.studies.tables import Job, Worker
from alternant.studies.work import State

POLL = 0.2  # seconds
HEARTBEAT = 3
DEAD_AFTER = 20
log = logging.getLogger(__name__)


def work(database: Database, wanted: Callable[[], bool] = lambda: True) -> None:
    """Run for as long as the worker is wanted."""
    name = secrets.token_hex(8)
    store = (
        database.url.set(database=str(database.file.with_name("workflows.sqlite"))) if database.file else database.url
    )
    DBOS(
        config={
            "name": "alternant",
            "system_database_url": store.render_as_string(hide_password=False),
            "application_version": "1",  # by default it changes with the code, which strands unfinished workflows
            "executor_id": name,
            "log_level": "ERROR",
            "sys_db_pool_size": 5,
        }
    )

    @DBOS.step(name="run")
    def run(job_id: int) -> None:
        while True:
            try:
                return run_job(database, job_id)
            except OperationalError as error:
                log.warning("Job %s waits for the database: %s", job_id, error.orig)
                time.sleep(HEARTBEAT)

    @DBOS.workflow(name="job", max_recovery_attempts=None)
    def job(job_id: int) -> None:
        run(job_id)

    _beat(database, name)
    with (
        FileLock(database.file.with_name("workflows.lock")) if database.file else nullcontext()
    ):  # DBOS migrates its file
        DBOS.launch()
        # A study's own jobs run one after the other; the batches that they spawn run wherever there is room.
        DBOS.register_queue("studies", partition_concurrency=1, worker_concurrency=2, polling_interval_sec=POLL)
        DBOS.register_queue("batches", worker_concurrency=1, polling_interval_sec=POLL)
    last_beat = 0.0
    while wanted():
        try:
            if time.monotonic() - last_beat > HEARTBEAT:
                _beat(database, name)
                _take_over(database)
                last_beat = time.monotonic()
            _enqueue_waiting(database, job)
        except OperationalError as error:
            log.warning("The worker waits for the database: %s", error.orig)
            time.sleep(HEARTBEAT)
        time.sleep(POLL)


def _enqueue_waiting(database: Database, workflow: Callable[[int], None]) -> None:
    """The jobs table is the record. A workflow has its job's key as its id, so enqueueing twice does no harm."""
    with database.read() as db:
        waiting = db.scalars(select(Job).where(Job.state == State.WAITING).order_by(Job.id).limit(100)).all()
    for job in waiting:
        options = (
            SetEnqueueOptions(priority=job.priority)
            if job.parent_id
            else SetEnqueueOptions(queue_partition_key=str(job.study_id))
        )
        with SetWorkflowID(job.key), options:
            DBOS.enqueue_workflow("batches" if job.parent_id else "studies", workflow, job.id)
    if waiting:
        with database.write() as db:
            still = update(Job).where(Job.id.in_([job.id for job in waiting]), Job.state == State.WAITING)
            db.execute(still.values(state=State.QUEUED))


def _beat(database: Database, name: str) -> None:
    with database.write() as db:
        db.merge(Worker(id=name, heartbeat=time.time()))


def _take_over(database: Database) -> None:
    silent = Worker.heartbeat < time.time() - DEAD_AFTER
    with database.read() as db:
        dead = list(db.scalars(select(Worker.id).where(silent)))
    if dead:
        DBOS.recover_workflows(dead)
        with database.write() as db:
            db.execute(delete(Worker).where(Worker.id.in_(dead), silent))
