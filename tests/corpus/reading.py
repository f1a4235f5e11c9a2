"""Reading files that are given as {name: text or bytes}, or that lie on disk."""

import io
import zipfile
from contextlib import contextmanager
from functools import partial

from alternant.corpus import Document, Notice, Problem, ReadOptions, preview, read_corpus
from alternant.corpus.files import CorpusFile
from alternant.corpus.passages import Passage
from alternant.corpus.reading import format_of
from alternant.corpus.source import Source


def in_memory(name, content):
    data = content.encode() if isinstance(content, str) else content
    return CorpusFile(name, len(data), partial(io.BytesIO, data))


def read(files, **options):
    """The documents and the problems."""
    found = list(read_corpus([in_memory(*file) for file in files.items()], ReadOptions(**options)))
    return [x for x in found if isinstance(x, Document)], [str(x) for x in found if isinstance(x, Problem)]


def notices(files):
    return [str(x) for x in read_corpus([in_memory(*file) for file in files.items()]) if isinstance(x, Notice)]


def documents(content, name="file.txt", *, recognised_as=None, **options):
    if recognised_as:
        assert preview([in_memory(name, content)], ReadOptions(**options)).files[0].format == recognised_as
    found, problems = read({name: content}, **options)
    assert not problems
    return found


def document(content, name="file.txt", **options):
    [only] = documents(content, name, **options)
    return only


def problem(content, name="file.txt", **options):
    [only] = read({name: content}, **options)[1]
    return only


def lines(*found):
    return [one.text[segment.start : segment.end] for one in found for segment in one.segments]


def tagged(one):
    return [(one.text[start:end], tag) for start, end, tag in one.tags]


@contextmanager
def opened(path):
    with Source(in_memory(path.name, path.read_bytes()), ReadOptions()) as source:
        yield source


def passages(path):
    """Every unit of the file, also those with no words."""
    with opened(path) as source:
        return [item for item in format_of(source).reader.read(source) if isinstance(item, Passage)]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
