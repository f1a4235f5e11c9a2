"""From corpus files to a table of candidates, with no database."""

import pickle
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile

from threadpoolctl import threadpool_limits

from alternant.alternations.declaration import Alternation, DetectionSettings, Detector
from alternant.alternations.rows import (
    Persistence,
    Row,
    candidate_rows,
    codebook,
    further_last,
    is_likely,
    metadata_columns,
)
from alternant.corpus import Document, Notice, Problem, ReadOptions, read_corpus
from alternant.corpus.surroundings import with_surroundings
from alternant.errors import InputError
from alternant.processes import use_one_thread
from alternant.tables import write_table

BATCH_CHARACTERS = 200_000
# Starting workers takes as long as reading this many batches, so a smaller corpus does without them.
FEW_BATCHES = 4
_START = "fork" if sys.platform == "linux" else "spawn"  # elsewhere, forking is unsafe or impossible

_worker: tuple[Alternation, Detector]


def detect_paths(
    paths: Sequence[Path],
    alternation: Alternation,
    settings: DetectionSettings | None = None,
    options: ReadOptions | None = None,
    *,
    workers: int = 1,
    on_problem: Callable[[Problem], None],
    on_notice: Callable[[Notice], None] = lambda notice: None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[Row]:
    """A row for each candidate, in corpus order. A file that cannot be read goes to `on_problem` at the end."""

    def documents() -> Iterator[Document]:
        problems, has_text = [], False
        for found in read_corpus(paths, options or ReadOptions(), on_progress):
            if isinstance(found, Problem):
                problems.append(found)
            elif isinstance(found, Notice) and has_text:
                on_notice(found)
            elif isinstance(found, Document):
                has_text = True
                yield found
        if not has_text:
            raise InputError("\n".join(map(str, problems)) or "There is no text in these files.")
        for problem in problems:
            on_problem(problem)

    return detect_documents(documents(), alternation, settings, workers=workers)


def detect_documents(
    documents: Iterable[Document],
    alternation: Alternation,
    settings: DetectionSettings | None = None,
    *,
    workers: int = 1,
) -> Iterator[Row]:
    """Rows with metadata and persistence. Only a few batches of documents are in memory at any time."""
    settings = settings or DetectionSettings()
    alternation.method(settings)  # a wrong name fails here, not in each worker
    batches = _batches(with_surroundings(documents))
    first = list(islice(batches, FEW_BATCHES + 1 if workers > 1 else 1))
    if not first:
        return
    detector = alternation.detector(settings)
    if len(first) > FEW_BATCHES:
        # One document loads the models here, and a forked worker starts with them.
        (document, *others), *rest = first
        later = _in_workers(chain([others], rest, batches), alternation, settings, workers)
        results: Iterator[list[Row]] = chain([_rows(alternation, detector, [document])], later)
    else:
        results = (_rows(alternation, detector, batch) for batch in chain(first, batches))
    persistence = Persistence(alternation)
    for row in chain.from_iterable(results):
        yield row | persistence.columns(row, is_instance=is_likely(row))


def write_candidates(path: Path, alternation: Alternation, rows: Iterable[Row]) -> Counter[str]:
    """Write the table, and count the rows `found` and `accepted`. A failed run leaves an older file as it was."""
    columns = dict.fromkeys(codebook(alternation))
    counts: Counter[str] = Counter()
    # The last document may bring a new metadata column, so the rows wait on disk until the header is known.
    with TemporaryFile() as waiting:
        for row in rows:
            columns |= row  # only its keys matter
            counts["found"] += 1
            counts["accepted"] += row["accepted"]
            pickle.dump(row, waiting)
        waiting.seek(0)
        waited = (pickle.load(waiting) for _ in range(counts["found"]))
        write_table(path, further_last(columns, alternation.features), waited, codebook(alternation))
    return counts


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _rows(alternation: Alternation, detector: Detector, documents: list[Document]) -> list[Row]:
    reserved = codebook(alternation)
    return [
        row | metadata_columns(reserved, document.metadata, document.speakers.get(row["speaker"], {}))
        for document, candidates in zip(documents, detector.detect(documents), strict=True)
        for row in candidate_rows(alternation, document, alternation.completed(document, candidates))
    ]


def _in_workers(
    batches: Iterable[list[Document]], alternation: Alternation, settings: DetectionSettings, workers: int
) -> Iterator[list[Row]]:
    use_one_thread()
    pool = ProcessPoolExecutor(workers, get_context(_START), _start_worker, (alternation, settings))
    try:
        waiting: deque[Future[list[Row]]] = deque()
        for batch in batches:
            waiting.append(pool.submit(_work, batch))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(alternation: Alternation, settings: DetectionSettings) -> None:
    global _worker
    threadpool_limits(1)  # for the libraries that were loaded before a fork
    _worker = alternation, alternation.detector(settings)


def _work(documents: list[Document]) -> list[Row]:
    return _rows(*_worker, documents)
