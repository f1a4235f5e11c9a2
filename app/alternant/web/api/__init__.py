"""The REST API, below /api. Each module gives a `router`."""
