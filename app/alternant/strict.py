"""The base of what users send with optional fields."""

from pydantic import BaseModel, ConfigDict


class Strict(BaseModel):
    """A misspelt field is refused, where it would otherwise be dropped and its default used."""

    model_config = ConfigDict(extra="forbid")
