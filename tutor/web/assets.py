"""Static files, compressed, at addresses that change when they do, so that browsers keep them for good."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from flask import Flask, Response, abort, request

from question_bank.markup import maths_font
from tutor.web.access import allow, anyone

FOREVER = "max-age=31536000, immutable"

_FOLDER = Path(__file__).parent / "static"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".ttf": "font/ttf"}


def init_app(app: Flask) -> None:
    app.add_url_rule("/static/<version>/<path:name>", "static", _send)
    app.add_template_global(static_url)


def static_url(name: str) -> str:
    # One version for the whole folder lets a stylesheet or a module name another by a relative address.
    return f"{request.script_root}/static/{_version()}/{name}"


@allow(anyone)
def _send(version: str, name: str) -> Response:
    if name not in _files():
        abort(404)
    response = Response(_files()[name], mimetype=_TYPES[Path(name).suffix])
    if request.accept_encodings["gzip"]:
        response.data = _compressed(name)
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    if version == _version():
        response.headers["Cache-Control"] = f"public, {FOREVER}"
    return response


@cache
def _files() -> dict[str, bytes]:
    paths = {path.relative_to(_FOLDER).as_posix(): path for path in sorted(_FOLDER.rglob("*"))}
    paths["maths.ttf"] = maths_font()
    return {name: path.read_bytes() for name, path in paths.items() if path.suffix in _TYPES}


@cache
def _version() -> str:
    return hashlib.sha256(b"".join(_files().values())).hexdigest()[:12]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_files()[name], compresslevel=6)
