"""The spaCy model: where it is, fetching it once, and loading it."""

import asyncio
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from alternant.errors import SetupError

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
VERSION = "3.8.0"
SETTING = "ALTERNANT_SPACY_MODEL"


def ensure_model() -> Path:
    """The model's folder: the configured one, an installed package's, or the cache's, fetched if need be."""
    if configured := os.environ.get(SETTING):
        return _pipeline_in(Path(configured).expanduser())
    if (installed := find_spec(MODEL)) and installed.origin:
        return _pipeline_in(Path(installed.origin).parent)
    cached = user_cache_path("alternant", ensure_exists=True) / f"{MODEL}-{VERSION}"
    if not cached.is_dir():
        _fetch(cached)
    return cached


@cache
def pipeline() -> "Language":
    import spacy

    return spacy.load(ensure_model(), exclude=["ner", "senter"])


def _pipeline_in(folder: Path) -> Path:
    config = next((found for pattern in ("config.cfg", "*/config.cfg") for found in folder.glob(pattern)), None)
    if config is None:
        raise SetupError(f"{folder} holds no spaCy model. Set {SETTING} to the folder that has its config.cfg.")
    return config.parent


def _fetch(target: Path) -> None:
    from filelock import FileLock
    from rich.console import Console
    from rich.progress import Progress

    with FileLock(f"{target}.lock"), TemporaryDirectory(dir=target.parent) as scratch:
        if target.is_dir():  # another process fetched it while this one waited
            return
        with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
            task = progress.add_task(f"Fetching the English parser ({MODEL}, 13 MB)", total=None)
            try:
                asyncio.run(_download(Path(scratch)))
            except Exception as error:  # rattler's errors share no narrower base
                raise SetupError(
                    f"The English parser could not be fetched from conda-forge: {error}. Connect to the internet "
                    f"and try again, or set {SETTING} to a folder that holds {MODEL}."
                ) from error
            progress.update(task, total=1, completed=1)
        # One rename, so that nobody ever sees half a model.
        _pipeline_in(Path(scratch, "site-packages", MODEL)).rename(target)


async def _download(folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    wanted = f"spacy-model-{MODEL}=={VERSION}"
    found = await Gateway(cache_dir=folder / "index").query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    record = max(record for records in found for record in records)
    await download_and_extract(Client.default_client(), record.url, folder, record.sha256)
