"""Corpus files in, documents out."""

from alternant.corpus.document import Document
from alternant.corpus.files import Problem
from alternant.corpus.metadata import Metadata
from alternant.corpus.reading import read_corpus
from alternant.corpus.source import ReadOptions

__all__ = ["Document", "Metadata", "Problem", "ReadOptions", "read_corpus"]
