"""Find the items in one batch of documents."""

from alternant.jobs.running import Work
from alternant.studies.documents import load_parts
from alternant.studies.items import store_detection
from alternant.studies.kinds import kind_of


def run(work: Work) -> None:
    with work.database.read() as db:
        parts = load_parts(db, work.job.arguments["parts"])
    rows = kind_of(work.study).find(work.database, [document for _, document in parts])
    store_detection(work.database, work.study, parts, rows)
