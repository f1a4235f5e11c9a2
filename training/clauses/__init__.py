"""Training the clause model. `python -m training.clauses --help` runs it."""
