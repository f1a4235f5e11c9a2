"""The learned method, a cascade: scan for verbs, screen them, let an encoder decide, parse what is left."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
