"""Filters that every template can use."""

from datetime import datetime

from flask import Flask
from markupsafe import Markup


def init_app(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for function in (moment, counted):
        app.add_template_filter(function)


def moment(time: datetime) -> Markup:
    """A time in UTC, which site.js turns into the reader's own."""
    text = f"{time.day} {time:%b %Y, %H:%M} UTC"
    return Markup('<time datetime="{}" data-local>{}</time>').format(time.isoformat(timespec="seconds"), text)


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
