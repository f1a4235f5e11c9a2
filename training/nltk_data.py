"""NLTK's corpora, for the scripts here. Users of the product never need them."""

import os
from pathlib import Path

import nltk

from alternant.language.conda import cached_folder


def nltk_data() -> Path:
    """The folder that NLTK_DATA names, or else conda-forge's copy, fetched once. NLTK is told of it."""
    if named := os.environ.get("NLTK_DATA"):
        folder = Path(named)
    else:
        folder = cached_folder("nltk_data", "2022.05.27", "lib/nltk_data", otherwise="set NLTK_DATA to a copy of it")
        for path in folder.rglob("*"):  # the package's files are group-writable, and NLTK reads only private ones
            path.chmod(path.stat().st_mode & ~0o022)
    nltk.data.path.insert(0, str(folder))
    return folder
