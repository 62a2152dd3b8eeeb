"""Guards on every request and response: size, forgery, content policy, caching and redirects."""

import re
from itertools import chain

from flask import Flask, Response, abort, current_app, g, request
from flask_wtf import CSRFProtect
from werkzeug.routing import IntegerConverter, Map

from tutor.web.frames import frame_ancestors
from tutor.web.row_ids import MAX_ROW_ID

MAX_REQUEST_BYTES = 256 * 1024

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action {forms}; object-src 'none'; base-uri 'none'; frame-ancestors {frames}"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    # Going back then shows a problem as it stands now, and shows nothing after signing out.
    "Cache-Control": "no-store",
}

csrf = CSRFProtect()


class _RowId(IntegerConverter):
    """`<int:...>`, within what a database column holds."""

    regex = r"[0-9]{1,10}"

    def __init__(self, url_map: Map) -> None:
        super().__init__(url_map, max=MAX_ROW_ID)


def init_app(app: Flask) -> None:
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        WTF_CSRF_TIME_LIMIT=None,  # as long as the cookie: the default hour is shorter than an exam
        WTF_CSRF_SSL_STRICT=False,  # the token is the proof; a proxy may change the host
    )
    app.url_map.converters["int"] = _RowId
    app.before_request(_refuse_endless_body)
    csrf.init_app(app)
    app.before_request(_refuse_null_characters)
    app.after_request(_add_headers)


def local_path(target: str | None) -> str | None:
    """`target`, if a redirect to it stays on this site. Browsers read `//x` and `/\\x` as another host."""
    return target if target and re.fullmatch(r"/(?!/)[^\\\s\x00-\x1f\x7f]*", target) else None


def _refuse_endless_body() -> None:
    # One that is sent in chunks gives no length, and would be cut off at the limit without a word.
    limit = request.max_content_length or MAX_REQUEST_BYTES
    if request.method == "POST" and request.content_length is None and len(request.get_data()) >= limit:
        abort(413)


def _refuse_null_characters() -> None:
    # Nobody types one, and PostgreSQL cannot store or compare it.
    values = chain([request.path], *request.args.listvalues(), *request.form.listvalues())
    if any("\0" in value for value in values):
        abort(400, "What you sent contains a null character. Go back and type it again.")


def _add_headers(response: Response) -> Response:
    forms = " ".join(["'self'", *g.get("form_origins", ())])
    policy = _POLICY.format(forms=forms, frames=frame_ancestors(response))
    response.headers.setdefault("Content-Security-Policy", policy)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if current_app.config["SETTINGS"].https:
        response.headers["Strict-Transport-Security"] = "max-age=31536000; includeSubDomains"
    return response
