"""Nested clause spans: the annotator, edits, scores, counts and exchange formats."""
