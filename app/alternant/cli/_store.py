"""How a command finds the store."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alternant.errors import SetupError

if TYPE_CHECKING:
    from alternant.studies.database import Database

Data = Annotated[
    Path | None,
    typer.Option(file_okay=False, help="The folder of the SQLite store. By default, one in your user's data folder."),
]


def opened(data: Path | None) -> "Database":
    from pydantic import ValidationError

    from alternant.settings import Settings
    from alternant.studies.migration import open_database

    try:
        settings = Settings(data=data) if data else Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        raise SetupError(f"ALTERNANT_{str(fault['loc'][0]).upper()}: {fault['msg']}.") from error
    return open_database(settings)
