"""A site's settings: the defaults here, then the file that LOGTUTOR_CONFIG names, then the environment."""

import os
import runpy
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from click import BOOL, BadParameter, ClickException, IntRange
from platformdirs import user_data_path

_MOST_DAYS = 365  # browsers keep a cookie little longer


class SiteError(ClickException):
    """The site cannot start. Any command then tells the operator why, in one line."""


@dataclass(frozen=True)
class Settings:
    data: Path = field(default_factory=lambda: user_data_path("logtutor", appauthor=False))
    database_url: str = field(default="", repr=False)  # empty: SQLite, in the data folder
    base_url: str = ""  # empty: the address that `serve` last listened on
    smtp_url: str = field(default="", repr=False)  # empty: no mail is sent
    mail_from: str = ""
    guest_practice: bool = True
    guest_days: int = 90  # without a visit, after which a guest and their work are deleted
    open_sign_up: bool = True
    require_two_step: str = "nobody"
    proxies: str = "127.0.0.1, ::1"  # whose X-Forwarded-For is believed

    def __post_init__(self) -> None:
        address = urlsplit(self.base_url)
        if self.base_url and (address.scheme not in ("http", "https") or not address.netloc or address.path):
            raise SiteError(f"BASE_URL must look like https://tutor.example.edu, not {self.base_url!r}.")
        if self.require_two_step not in ("nobody", "staff", "everyone"):
            raise SiteError(
                f"REQUIRE_TWO_STEP must be nobody, staff or everyone, not {self.require_two_step!r}."
            )
        try:
            _ = self.proxy_networks
        except ValueError as error:
            raise SiteError(f"PROXIES must look like 10.0.0.5, 10.1.0.0/16: {error}.") from None

    @property
    def https(self) -> bool:
        return self.base_url.startswith("https:")

    @property
    def proxy_networks(self) -> list[IPv4Network | IPv6Network]:
        return [ip_network(each) for each in self.proxies.replace(",", " ").split()]


def load_settings(environ: Mapping[str, str] = os.environ) -> Settings:
    kinds = {setting.name.upper(): setting.type for setting in fields(Settings)}
    given = _read_file(Path(path), list(kinds)) if (path := environ.get("LOGTUTOR_CONFIG")) else {}
    given |= {name: value for name in kinds if (value := environ.get(f"LOGTUTOR_{name}"))}
    values = {name.lower(): _convert(name, kinds[name], value) for name, value in given.items()}
    if "base_url" in values:
        values["base_url"] = values["base_url"].rstrip("/")
    return Settings(**values)


def _convert(name: str, kind: object, value: object) -> Any:
    try:
        if kind is bool:
            return BOOL(str(value))
        if kind is int:
            return IntRange(1, _MOST_DAYS)(str(value))
    except BadParameter:
        wanted = "True or False" if kind is bool else f"a whole number from 1 to {_MOST_DAYS}"
        raise SiteError(f"{name} must be {wanted}, not {value!r}.") from None
    if not isinstance(value, str):
        raise SiteError(f"{name} must be text in quotes.")
    return Path(value).expanduser().resolve() if kind is Path else value


def _read_file(path: Path, names: list[str]) -> dict[str, Any]:
    try:
        given = {name: value for name, value in runpy.run_path(str(path)).items() if name.isupper()}
    except Exception as error:
        raise SiteError(f"Cannot read the settings file {path}: {error}") from error
    for name in given:
        if name not in names:
            raise SiteError(f"{path} sets {name}, which is not one of {', '.join(names)}.")
    return given
