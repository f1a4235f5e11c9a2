"""Studies in the database: their corpus, items, people and judgements."""
