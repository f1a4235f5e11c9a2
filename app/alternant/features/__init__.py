"""Features of noun phrases, for any alternation: `definitions` says what each is, `measures` computes it."""
