"""One module for each format, with `recognises(source)` and `read(source)`."""

from alternant.corpus.formats import plain
