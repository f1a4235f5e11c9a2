"""The mappings to Penn that come with Alternant."""

from functools import cache
from pathlib import Path

from alternant.tagsets.mapping import Rule, Step

FOLDER = Path(__file__).parent / "to_penn"


@cache
def shipped(tagset: str) -> Step | None:
    path = FOLDER / f"{tagset}.tagmap"
    if not path.is_file():
        return None
    parts: dict[str, list] = {"ignore": [], "tags": [], "lexicon": [], "patches": []}
    for line in path.read_text(encoding="utf-8").splitlines():
        fields = line.split()
        if line.startswith("["):
            section = line[1:-1]
        elif line.startswith("ignore"):
            parts["ignore"].append(line[7:].split("  #")[0])
        elif "->" in fields:
            asks = [("tag~", f[4:]) if f.startswith("tag~") else tuple(f.split("=", 1)) for f in fields[:-2]]
            parts[section].append(Rule(tuple(asks), fields[-1]))
    return Step(tagset, "penn", **parts)
