"""From an item in the queue to its outcome."""
