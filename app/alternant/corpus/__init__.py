"""Corpus files in, documents out."""

from alternant.corpus.document import Document
from alternant.corpus.files import Problem
from alternant.corpus.formats import FORMATS
from alternant.corpus.metadata import Metadata
from alternant.corpus.previews import Preview, preview
from alternant.corpus.reading import read_corpus, read_tokens
from alternant.corpus.source import ReadOptions

__all__ = [
    "FORMATS",
    "Document",
    "Metadata",
    "Preview",
    "Problem",
    "ReadOptions",
    "preview",
    "read_corpus",
    "read_tokens",
]
