"""Corpus files in, documents out."""
