"""Reports on a study. `catalogue` makes them; what the site itself imports from here does without SciPy."""
