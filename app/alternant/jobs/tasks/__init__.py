"""One module per task, each with `run(work)`. After a crash it runs again from the start, so it is safe to repeat."""
