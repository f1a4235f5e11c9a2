"""Bytes into text."""

import io
from typing import IO

import chardet

from alternant.errors import InputError

_BLOCK = 1 << 16
# What English text is saved in. With all of chardet's encodings, one accent in a short file passes for Baltic.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "mac-roman"),  # Windows-1252 reads Latin-1 too; offered as well, Latin-1 wins over true Mac Roman
)


def open_text(binary: IO[bytes]) -> io.TextIOWrapper:
    """A seekable binary file as text, with every kind of line end read as LF."""
    first = block = binary.read(_BLOCK)
    while block and block.isascii():  # ASCII says nothing of the encoding, and may go on for megabytes
        block = binary.read(_BLOCK)
    binary.seek(0)
    # CHAT's time stamps would pass for binary, and CR line ends for proof of the old Mac encoding.
    sample = (block or first[:2000]).replace(b"\x15", b" ").replace(b"\r", b"\n")
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("This is a binary file, not text. Save it as plain text.")
    return io.TextIOWrapper(binary, encoding, errors="replace")
