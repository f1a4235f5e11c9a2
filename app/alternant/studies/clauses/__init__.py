"""What only a study of clauses has: sentence breaks that people move, models, imported spans, and reports."""
