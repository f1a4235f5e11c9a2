"""The limits on zip archives, which include Excel and Word files."""

import lzma
import zipfile
import zlib
from typing import IO, Any
from zipfile import ZIP_BZIP2, ZIP_LZMA, BadZipFile, ZipFile

from alternant.errors import InputError

ARCHIVE_ERRORS = (BadZipFile, EOFError, NotImplementedError, UnicodeDecodeError, lzma.LZMAError, zlib.error)

LARGEST_UNPACKED = 20_000_000_000  # the whole BNC in XML is 4.4 GB
MOST_MEMBERS = 500_000
HIGHEST_RATIO = 200  # text shrinks to about a third, and XML to a twentieth
_ANY_RATIO_BELOW = 50_000_000
_LONGEST_ENTRY = 300  # bytes, on average, in the list of an archive's files


class Allowance:
    """What one archive may unpack to, together with the archives inside it."""

    def __init__(self) -> None:
        self._packed = self._unpacked = self._members = 0

    def open(self, binary: IO[bytes]) -> ZipFile:
        """`zipfile` makes an object of every entry as it opens an archive, so their number is looked up first."""
        end = zipfile._EndRecData(binary)  # type: ignore[attr-defined]
        if end and max(end[4], end[5] // _LONGEST_ENTRY) > MOST_MEMBERS:  # the entries, and their bytes
            raise _too_many_members()
        self.take(archive := _Archive(binary))
        return archive

    def take(self, archive: ZipFile) -> None:
        """Goes by the sizes that the archive declares; `zipfile` never reads past those."""
        self._packed = self._packed or archive.start_dir
        self._members += len(archive.infolist())
        self._unpacked += sum(member.file_size for member in archive.infolist())
        if self._members > MOST_MEMBERS:
            raise _too_many_members()
        if self._unpacked > LARGEST_UNPACKED:
            raise InputError(f"It unpacks to more than {LARGEST_UNPACKED / 1e9:.0f} GB, which is the limit.")
        if self._unpacked > max(_ANY_RATIO_BELOW, HIGHEST_RATIO * self._packed):
            raise InputError(
                f"It unpacks to {self._unpacked / 1e6:,.0f} MB, more than {HIGHEST_RATIO} times its size, "
                "which is the limit: that is an archive bomb rather than text."
            )


def _too_many_members() -> InputError:
    return InputError(f"The archive holds more than {MOST_MEMBERS:,} files, which is the limit.")


class _Archive(ZipFile):
    def open(self, *arguments: Any, **options: Any) -> IO[bytes]:
        try:
            member: Any = super().open(*arguments, **options)
        except NotImplementedError:
            raise
        except (ValueError, OverflowError, RuntimeError) as error:  # an impossible offset; a password
            raise BadZipFile(error) from error
        if member._compress_type in (ZIP_BZIP2, ZIP_LZMA):
            member._decompressor = _Metered(member._decompressor)
        return member


class _Metered:
    """Of bzip2 and LZMA, `zipfile` unpacks all that it has read at once, whatever size the archive declares."""

    def __init__(self, decompressor: Any) -> None:
        self._decompressor = decompressor
        self.eof = False

    def decompress(self, packed: bytes) -> bytes:
        unpacked = bytearray()
        for start in range(0, len(packed), 64):
            if not self.eof:
                unpacked += self._decompressor.decompress(packed[start : start + 64])
                self.eof = self._decompressor.eof
            if len(unpacked) > max(_ANY_RATIO_BELOW, HIGHEST_RATIO * len(packed)):
                raise InputError(f"It unpacks to more than {HIGHEST_RATIO} times its size, which is the limit.")
        return bytes(unpacked)
