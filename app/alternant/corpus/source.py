"""What a reader is given: one file, and the user's choices."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, TextIO

from alternant.corpus.files import CorpusFile
from alternant.decoding import open_text

_HEAD = 20_000


@dataclass(frozen=True)
class ReadOptions:
    format: str = ""  # recognised from each file's content if empty
    medium: str = ""  # for the texts that no metadata table gives one
    text_column: str = ""  # of a table


class Source(ExitStack):
    """A file that can be read from the start any number of times. Leaving the context closes it."""

    def __init__(self, file: CorpusFile, options: ReadOptions) -> None:
        super().__init__()
        self._file = file
        self._binary: IO[bytes] | None = None
        self.name = file.name
        self.options = options
        self.suffix = PurePosixPath(file.name).suffix.lower()
        self.stem = file.name[: len(file.name) - len(self.suffix)]

    def binary(self) -> IO[bytes]:
        self._binary = self.enter_context(self._file.open())
        return self._binary

    def text(self) -> TextIO:
        self._text.seek(0)
        self._binary = self._text.buffer
        return self._text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number and without its end."""
        return enumerate((line.rstrip("\n") for line in self.text()), 1)

    def position(self) -> int:
        """How many bytes have been read."""
        return 0 if self._binary is None or self._binary.closed else self._binary.tell()

    @cached_property
    def _text(self) -> TextIO:
        return self.enter_context(open_text(self.binary()))

    @cached_property
    def signature(self) -> bytes:
        return self.binary().read(2000)

    @cached_property
    def head(self) -> str:
        """The start of the text, by which formats are recognised."""
        return self.text().read(_HEAD)

    @cached_property
    def head_lines(self) -> list[str]:
        """The head's whole lines, without the blank ones."""
        lines = self.head.split("\n")
        return [line for line in (lines[:-1] or lines if len(self.head) == _HEAD else lines) if line.strip()]
