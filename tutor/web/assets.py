"""Static files, compressed, at addresses that change when they do, so that browsers keep them for good."""

import gzip
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, abort, request

from question_bank.markup import maths_font
from tutor.web.access import allow, anyone

FOREVER = "max-age=31536000, immutable"

_FOLDER = Path(__file__).parent / "static"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".ttf": "font/ttf"}
_MOST_REPLIES = 1000  # each file, for each way in which browsers write Accept-Encoding


def init_app(app: Flask) -> None:
    app.add_url_rule("/static/<version>/<path:name>", "static", _send)
    app.add_template_global(static_url)
    app.wsgi_app = _repeating(app.wsgi_app)  # type: ignore[method-assign, assignment]


def static_url(name: str) -> str:
    # One version for the whole folder lets a stylesheet or a module name another by a relative address.
    return f"{request.script_root}/static/{_version()}/{name}"


def _repeating(app: WSGIApplication) -> WSGIApplication:
    """Sends a file's reply again without Flask: a quarter of an exam's requests are for these."""
    replies: dict[tuple[str, str], tuple[list[tuple[str, str]], bytes]] = {}

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        asked = environ["PATH_INFO"], environ.get("HTTP_ACCEPT_ENCODING", "")
        if environ["REQUEST_METHOD"] != "GET" or not asked[0].startswith("/static/"):
            return app(environ, start_response)
        if asked not in replies:
            response = Response.from_app(app, environ, buffered=True)
            if not response.cache_control.public or len(replies) >= _MOST_REPLIES:
                return response(environ, start_response)
            replies[asked] = response.headers.to_wsgi_list(), b"".join(response.iter_encoded())
        headers, body = replies[asked]
        start_response("200 OK", headers)
        return [body]

    return serve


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
