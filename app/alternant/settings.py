"""How this installation is set up: `ALTERNANT_*` environment variables, or options of `serve`."""

from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import DirectoryPath, Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ALTERNANT_", env_ignore_empty=True)

    data: Path = Field(default_factory=lambda: user_data_path("alternant", appauthor=False))
    database_url: str = ""  # Postgres; without it, SQLite in the data folder
    public_url: str = ""  # where people reach the site, if through a proxy
    corpora: DirectoryPath | None = None  # a folder on the server whose contents every study's owner may import
    upload_limit_mb: int = 8_000

    @field_validator("public_url")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        parts = urlsplit(address)
        if address and not (parts.scheme in ("http", "https") and parts.netloc):
            raise ValueError("give the whole address, such as https://lab.example.org/alternant")
        return address

    @property
    def prefix(self) -> str:
        return urlsplit(self.public_url).path.rstrip("/")
