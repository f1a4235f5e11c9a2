"""Align two annotations of one text, and map between their tagsets."""

from alternant.tagsets.penn import corrected_tags, penn_tags

__all__ = ["corrected_tags", "penn_tags"]
