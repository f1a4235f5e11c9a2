"""Reading a corpus: every file by its own format, with the metadata tables applied."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from alternant.corpus.document import Document
from alternant.corpus.files import READ_ERRORS, CorpusFile, Problem, list_files
from alternant.corpus.formats import plain
from alternant.corpus.metadata import Metadata, read_metadata
from alternant.corpus.passages import assemble
from alternant.corpus.source import ReadOptions, Source
from alternant.tables import read_table


def read_corpus(
    paths: Sequence[Path],
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[Metadata | Document | Problem]:
    """The metadata first, then the documents, with a problem in the place of each file that cannot be read."""
    with ExitStack() as archives:
        entries = list_files(paths, archives)
        files = [entry for entry in entries if isinstance(entry, CorpusFile)]
        tables = [file for file in files if file.name.lower().endswith((".csv", ".xlsx"))]
        metadata = Metadata()
        for file in tables:
            metadata |= read_metadata(read_table((file.name, file.open().read())))
        yield metadata
        done, total = 0, sum(file.size for file in files)
        for entry in entries:
            if isinstance(entry, Problem):
                yield entry
                continue
            if entry not in tables:
                try:
                    with Source(entry, options) as source:
                        for document in assemble(entry.name, plain.read(source)):
                            yield metadata.applied(document, options.medium)
                except READ_ERRORS as error:
                    yield Problem.of(entry.name, error)
            done += entry.size
            if on_progress:
                on_progress(done, total)
