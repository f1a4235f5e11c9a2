"""What is installed: the software, and the models and lexicons that come with it."""

import hashlib
from collections import defaultdict
from functools import cache
from importlib.metadata import version
from typing import Any

import orjson

from alternant.language.parser import ensure_model
from alternant.resources import PACKAGE

_NO_MODELS = (".py", ".pyc", ".md")


@cache
def installed_versions() -> dict[str, str]:
    """A folder of shipped data has no number of its own, so it goes by the start of a SHA-256 of its files."""
    parser = orjson.loads((ensure_model() / "meta.json").read_bytes())
    versions = {name: version(name) for name in ("alternant", "spacy", "onnxruntime")}
    versions[f"{parser['lang']}_{parser['name']}"] = parser["version"]
    folders: dict[str, Any] = defaultdict(hashlib.sha256)
    for path in sorted(PACKAGE.rglob("*")):
        folder = path.parent.relative_to(PACKAGE).as_posix()
        is_detections = folder.startswith(("alternations", "clauses", "language", "tagsets"))
        if is_detections and path.is_file() and path.suffix not in _NO_MODELS and "__pycache__" not in folder:
            folders[folder].update(path.read_bytes())
    return versions | {folder: digest.hexdigest()[:12] for folder, digest in folders.items()}
