"""Alternations. Each folder here declares one as `ALTERNATION`; nothing else needs to know its name."""

import pkgutil
from functools import cache
from importlib import import_module

from alternant.alternations.declaration import Alternation
from alternant.errors import InputError


@cache
def built_in() -> dict[str, Alternation]:
    folders = (import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__) if found.ispkg)
    return {folder.ALTERNATION.name: folder.ALTERNATION for folder in folders if hasattr(folder, "ALTERNATION")}


def alternation_named(name: str) -> Alternation:
    if name not in built_in():
        raise InputError(f"There is no alternation called “{name}”. Choose from: {', '.join(built_in())}.")
    return built_in()[name]
