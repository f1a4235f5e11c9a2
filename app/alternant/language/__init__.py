"""English itself: words, sentences, the parser and the lexicon. Nothing here knows of an alternation."""
