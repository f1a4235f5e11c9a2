"""One command per shipped model or table, each from public data: `python -m training.NAME --help`."""
