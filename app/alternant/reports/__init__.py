"""A study's sets and judgements through `stats`, as tables, charts and text."""
