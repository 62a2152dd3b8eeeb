"""A site's settings: the defaults here, then the file that LOGTUTOR_CONFIG names, then the environment."""

import os
import runpy
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from click import ClickException
from platformdirs import user_data_path


class SiteError(ClickException):
    """The site cannot start. Any command then tells the operator why, in one line."""


@dataclass(frozen=True)
class Settings:
    data: Path = field(default_factory=lambda: user_data_path("logtutor", appauthor=False))
    database_url: str = field(default="", repr=False)  # empty: SQLite, in the data folder
    base_url: str = ""  # empty: the address that `serve` last listened on
    smtp_url: str = field(default="", repr=False)  # empty: no mail is sent
    mail_from: str = ""

    def __post_init__(self) -> None:
        address = urlsplit(self.base_url)
        if self.base_url and (address.scheme not in ("http", "https") or not address.netloc or address.path):
            raise SiteError(f"BASE_URL must look like https://tutor.example.edu, not {self.base_url!r}.")

    @property
    def https(self) -> bool:
        return self.base_url.startswith("https:")


def load_settings(environ: Mapping[str, str] = os.environ) -> Settings:
    names = [setting.name.upper() for setting in fields(Settings)]
    given = _read_file(Path(path), names) if (path := environ.get("LOGTUTOR_CONFIG")) else {}
    given |= {name: value for name in names if (value := environ.get(f"LOGTUTOR_{name}"))}
    values = {name.lower(): value for name, value in given.items()}
    if "data" in values:
        values["data"] = Path(values["data"]).expanduser().resolve()
    if "base_url" in values:
        values["base_url"] = values["base_url"].rstrip("/")
    return Settings(**values)


def _read_file(path: Path, names: list[str]) -> dict[str, Any]:
    try:
        given = {name: value for name, value in runpy.run_path(str(path)).items() if name.isupper()}
    except Exception as error:
        raise SiteError(f"Cannot read the settings file {path}: {error}") from error
    for name, value in given.items():
        if name not in names:
            raise SiteError(f"{path} sets {name}, which is not one of {', '.join(names)}.")
        if not isinstance(value, str):
            raise SiteError(f"{path} must set {name} to text in quotes.")
    return given
