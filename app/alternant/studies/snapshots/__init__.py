"""A set frozen under a name. Its files are kept as bytes, so no later version of anything can change them."""

from alternant.studies.snapshots.stored import snapshot_chunks, snapshot_of, snapshot_rows, snapshots_of

__all__ = ["snapshot_chunks", "snapshot_of", "snapshot_rows", "snapshots_of"]
