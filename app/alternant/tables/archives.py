"""The limits on zip archives, which include Excel and Word files."""

import lzma
import zlib
from zipfile import BadZipFile, ZipFile

from alternant.errors import InputError

ARCHIVE_ERRORS = (BadZipFile, EOFError, NotImplementedError, UnicodeDecodeError, lzma.LZMAError, zlib.error)

LARGEST_UNPACKED = 20_000_000_000  # the whole BNC in XML is 4.4 GB
MOST_MEMBERS = 500_000
HIGHEST_RATIO = 200  # text shrinks to about a third, and XML to a twentieth
_ANY_RATIO_BELOW = 50_000_000


class Allowance:
    """What one archive may unpack to, together with the archives inside it."""

    def __init__(self) -> None:
        self._packed = self._unpacked = self._members = 0

    def take(self, archive: ZipFile) -> None:
        """Goes by the sizes that the archive declares; `zipfile` never reads past those."""
        self._packed = self._packed or archive.start_dir
        self._members += len(archive.infolist())
        self._unpacked += sum(member.file_size for member in archive.infolist())
        if self._members > MOST_MEMBERS:
            raise InputError(f"The archive holds more than {MOST_MEMBERS:,} files, which is the limit.")
        if self._unpacked > LARGEST_UNPACKED:
            raise InputError(f"It unpacks to more than {LARGEST_UNPACKED / 1e9:.0f} GB, which is the limit.")
        if self._unpacked > max(_ANY_RATIO_BELOW, HIGHEST_RATIO * self._packed):
            raise InputError(
                f"It unpacks to {self._unpacked / 1e6:,.0f} MB, more than {HIGHEST_RATIO} times its size, "
                "which is the limit: that is an archive bomb rather than text."
            )
