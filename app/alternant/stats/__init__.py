"""Statistics: arrays in, typed results out. Nothing here knows of a study or an alternation."""
