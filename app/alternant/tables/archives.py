"""The limits on zip archives, which include Excel and Word files."""

from zipfile import ZipFile

from alternant.errors import InputError

LARGEST_UNPACKED = 20_000_000_000  # the whole BNC in XML is 4.4 GB
MOST_MEMBERS = 500_000
HIGHEST_RATIO = 200  # text shrinks to about a third, and XML to a twentieth
_ANY_RATIO_BELOW = 50_000_000


def check_unpacked_size(archive: ZipFile) -> None:
    """Goes by the sizes that the archive declares; `zipfile` never reads past those."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if len(members) > MOST_MEMBERS:
        raise InputError(f"The archive holds {len(members):,} files; the limit is {MOST_MEMBERS:,}.")
    if unpacked > LARGEST_UNPACKED:
        raise InputError(f"It unpacks to {unpacked / 1e9:,.0f} GB; the limit is {LARGEST_UNPACKED / 1e9:.0f} GB.")
    if unpacked > max(_ANY_RATIO_BELOW, HIGHEST_RATIO * archive.start_dir):
        raise InputError(
            f"It unpacks to {unpacked / 1e6:,.0f} MB, more than {HIGHEST_RATIO} times its size, "
            "which is the limit: that is an archive bomb rather than text."
        )
