"""Reports on a study. Only `queries`, `options` and `subsets` are light enough for the web process to import."""
